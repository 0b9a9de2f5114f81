//! A table of slopes and their cost factors.

use leapers::SlopeCost;

use super::body::Body;
use super::table::Table;
use super::{Source, labels, number, unsupported};
use crate::{Result, memory};

pub fn read_slope_table(source: &Source) -> Result<SlopeCost> {
    let text = unsupported::decode_supported_text(source)?;
    let (mut table, mut entries) = (Table::new(Body::new(&text).without_comments()), Vec::new());
    if table.body.rows().next().is_some_and(|row| row.tokens().next().is_some_and(|token| labels::is_name(token.text)))
    {
        table.body = table.body.without_first_row();
    }
    for row in table.body.rows() {
        let (cells, delimiter) = (table.split_row(row).take(3).collect::<Vec<_>>(), table.delimiter);
        let [slope, factor] = cells[..] else {
            return Err(text.make_unexpected_error(row.offset, row.text, "two numbers: a slope and its factor"));
        };
        let parse_value =
            |cell| number::parse_cell(&text, cell, delimiter)?.ok_or_else(|| text.make_value_error(cell, "a number"));
        memory::try_push(&mut entries, [parse_value(slope)?.to_f64(), parse_value(factor)?.to_f64()])?;
    }
    SlopeCost::from_table(&entries).map_err(|error| match error {
        leapers::Error::BadSlopeTable { index, found } => {
            let offset = table.body.rows().nth(index).map_or(text.content.trim_end().len(), |row| row.offset);
            text.make_error(offset, format!("found {found}"))
        }
        other => other.into(),
    })
}
