//! The survey as rows and columns, which the CSV file and the page share.

use std::io::{self, Write};

use super::{Report, Survey};

/// A column's heading, and the items in its cell for an image.
pub type Column = (&'static str, fn(&Report) -> Vec<String>);

pub const COLUMNS: [Column; 18] = [
    ("path", |image| vec![image.path.clone()]),
    ("number", |image| image.eamon.iter().map(|it| it.title.label()).collect()),
    ("title", |image| image.eamon.iter().filter_map(|it| it.title.name.clone()).collect()),
    ("container", |image| image.container.iter().cloned().collect()),
    ("file_system", |image| image.file_system.iter().cloned().collect()),
    ("damage", |image| image.damage.iter().map(ToString::to_string).collect()),
    ("smoke", |image| image.smoke.iter().map(|smoke| smoke.message.clone()).collect()),
    ("group", |image| image.group.iter().map(usize::to_string).collect()),
    ("files", |image| vec![image.files.to_string()]),
    ("programs", |image| image.programs.clone()),
    ("synonyms", |image| image.synonyms.iter().map(|synonym| synonym.word.clone()).collect()),
    ("sha256", |image| image.sha256.iter().cloned().collect()),
    ("series", |image| image.eamon.iter().map(|it| it.title.series.name().to_owned()).collect()),
    ("guild_number", |image| {
        image.eamon.iter().filter_map(|it| Some(it.guild_number?.to_string())).collect()
    }),
    ("author", |image| image.eamon.iter().filter_map(|it| it.title.author.clone()).collect()),
    ("date", |image| image.eamon.iter().filter_map(|it| it.title.date.clone()).collect()),
    ("version", |image| image.eamon.iter().filter_map(|it| it.title.version.clone()).collect()),
    ("blurb", |image| image.eamon.iter().filter_map(|it| it.title.blurb.clone()).collect()),
];

/// Writes the table as CSV.
pub fn write_csv(survey: &Survey, output: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(output);
    writer.write_record(COLUMNS.map(|(heading, _)| heading))?;
    for image in &survey.images {
        writer.write_record(COLUMNS.map(|(_, items)| as_text(&items(image).join("; "))))?;
    }
    writer.flush()
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(cell: &str) -> String {
    let cell: String = cell.chars().filter(|character| !character.is_control()).collect();
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
