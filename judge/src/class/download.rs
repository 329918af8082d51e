//! The names that Moodle and Canvas give to students' work in a download.

use std::sync::LazyLock;

use regex_lite::Regex;

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^((.+?)_(\d+)_assignsubmission_)[a-z]+_?(.*)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^(.+?)_((?i)late_)?(\d+)_\d+_(.+)$"));
/// Canvas numbers a file whose name the student has used before.
static UPLOADED_AGAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"-\d{1,2}(\.[^.]*)?$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are ours")
}

/// What the name of a file or a folder at the top of a download says.
#[derive(Debug, Default, PartialEq)]
pub struct Label {
    pub student: String,
    pub id: String,
    pub is_late: bool,
    /// The file's name as it was handed in. Empty for a folder.
    pub file: String,
    /// The same without Canvas's number, if it has one.
    pub first_name: Option<String>,
    /// Where feedback must lie for the host to take it.
    pub page: String,
}

pub fn label(name: &str, is_folder: bool) -> Option<Label> {
    if let Some(found) = MOODLE.captures(name) {
        let page = match &found[4] {
            _ if is_folder => format!("{name}/feedback.html"),
            _ => format!("{}file_feedback.html", &found[1]),
        };
        return Some(Label {
            student: found[2].into(),
            id: found[3].into(),
            file: found[4].into(),
            page,
            ..Label::default()
        });
    }
    let found = CANVAS.captures(name).filter(|_| !is_folder)?;
    let file = &found[4];
    Some(Label {
        student: found[1].into(),
        id: found[3].into(),
        is_late: found.get(2).is_some(),
        file: file.into(),
        first_name: UPLOADED_AGAIN
            .is_match(file)
            .then(|| UPLOADED_AGAIN.replace(file, "$1").into()),
        page: format!("{}_{}.html", &found[1], &found[3]),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_layout_gives_its_student_and_file() {
        for (name, is_folder, expected) in [
            ("Ada L_12_assignsubmission_file", true, Some("Ada L|12|false|")),
            ("A_1_B_12_assignsubmission_file_", true, Some("A_1_B|12|false|")),
            ("李_7_assignsubmission_file_a_1_2_b.c", false, Some("李|7|false|a_1_2_b.c")),
            ("ada_12_34_my_1_2_a.py", false, Some("ada|12|false|my_1_2_a.py")),
            ("ada_LATE_12_34_Main-1.java", false, Some("ada|12|true|Main.java")),
            ("ada_12_34_work", true, None),
            ("ada_1.py", false, None),
        ] {
            let found = super::label(name, is_folder).map(|label| {
                format!(
                    "{}|{}|{}|{}",
                    label.student,
                    label.id,
                    label.is_late,
                    label.first_name.unwrap_or(label.file)
                )
            });
            assert_eq!(found.as_deref(), expected, "{name}");
        }
    }
}
