//! Reads from a printed report the page that each anchor fell on. Chromium cannot put those
//! numbers in a table of contents itself, so the report is printed a second time with them.
//!
//! This reads only what Chromium writes: page objects in order, and named destinations, neither
//! compressed. Anything else gives no numbers, and the contents are then links alone.

use std::collections::BTreeMap;

pub fn pages(pdf: &[u8]) -> BTreeMap<String, usize> {
    let text = String::from_utf8_lossy(pdf);
    let objects = text
        .match_indices(" 0 obj\n<</Type /Page\n")
        .filter_map(|(at, _)| text[..at].rsplit('\n').next());
    let numbers: BTreeMap<&str, usize> = objects.zip(1..).collect();
    let destinations = text.lines().filter_map(|line| {
        let (name, rest) = line.trim_start_matches('<').strip_prefix('/')?.split_once(" [")?;
        let (object, _) = rest.split_once(" 0 R /XYZ ")?;
        Some((name.to_owned(), *numbers.get(object)?))
    });
    destinations.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_destination_gets_the_number_of_its_page() {
        let pdf = b"%PDF-1.4\n9 0 obj\n<</Type /Page\n>>\n\xFF\n2 0 obj\n<</Type /Page\n>>\n3 0 obj\n<</Type /Pages\n>>\n\
                    4 0 obj\n<</scope [9 0 R /XYZ 0 9 0]\n/finding-1 [2 0 R /XYZ 0 9 0]\n/lost [7 0 R /XYZ 0 9 0]>>\n";
        assert_eq!(
            Vec::from_iter(super::pages(pdf)),
            [("finding-1".to_owned(), 2), ("scope".to_owned(), 1)]
        );
    }
}
