//! Tells whether two titles name one finding, as a summary and a chapter do in different words.

/// The first letters of each longer word of a title, sorted.
pub(super) struct Initials(Vec<String>);

impl Initials {
    pub fn of(title: &str) -> Self {
        const STEM: usize = 5;
        let words =
            title.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3).take(24);
        let mut stems: Vec<String> = words
            .map(|word| word.chars().take(STEM).flat_map(char::to_lowercase).collect())
            .collect();
        stems.sort_unstable();
        stems.dedup();
        Self(stems)
    }

    pub fn shared(&self, other: &Self) -> usize {
        self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count()
    }

    /// Whether most words of the shorter are in the other.
    pub fn is_like(&self, other: &Self) -> bool {
        let shared = self.shared(other);
        let (fewest, most) = (self.0.len().min(other.0.len()), self.0.len().max(other.0.len()));
        3 * shared >= 2 * fewest && (shared > 1 || (shared, most) == (1, 1))
    }
}
