//! The findings by severity, as one of Word's own charts.

use findings_syntax::Severity;

use super::colour;
use crate::report::Tally;

/// The height of a bar with its gap, in the units of a drawing.
const ROW: u64 = 300_000;

pub(super) fn part(tallies: &[Tally]) -> String {
    let each = |one: &dyn Fn(usize, &Tally) -> String| {
        String::from_iter(tallies.iter().enumerate().map(|(at, it)| one(at, it)))
    };
    let points = |value: &dyn Fn(&Tally) -> String| {
        let all = each(&|at, it| format!(r#"<c:pt idx="{at}"><c:v>{}</c:v></c:pt>"#, value(it)));
        format!(r#"<c:ptCount val="{}"/>{all}"#, tallies.len())
    };
    let colours = each(&|at, it| {
        let fill =
            format!(r#"<a:solidFill><a:srgbClr val="{}"/></a:solidFill>"#, colour(it.severity));
        format!(
            r#"<c:dPt><c:idx val="{at}"/><c:invertIfNegative val="0"/><c:spPr>{fill}</c:spPr></c:dPt>"#
        )
    });
    include_str!("../../templates/word/chart.xml")
        .replace("{colours}", &colours)
        .replace("{names}", &points(&|it| Severity::name_of(it.severity).to_owned()))
        .replace("{counts}", &points(&|it| it.count.to_string()))
}

/// The run that shows the chart with that `id`.
pub(super) fn frame(id: &str, width: u64, bars: usize) -> String {
    include_str!("../../templates/word/chart-frame.xml")
        .trim_end()
        .replace("{id}", id)
        .replace("{width}", &width.to_string())
        .replace("{height}", &(ROW * (bars as u64 + 1)).to_string())
}
