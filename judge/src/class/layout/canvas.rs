//! Canvas: `NAME_ID_NUMBER_FILE`, `NAME_ID_text.html` or `NAME_ID_link.html`, with `LATE` before
//! the id of late work. Anonymous work has `anon_ID` and no name. See `lib/content_zipper.rb`.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::label::{Fit, Label, Name, Reading};
use crate::text::regex;

const UPLOAD: &str = r"(?s)^(.*?)_((?i)late_)?(\d+)_(\d+)_((?:(\d+)_)?(.+))$";
const TYPED: &str = r"(?s)^(.*?)_((?i)late_)?(\d+)_((?:text|link)\.html)$";
const ANONYMOUS: &str = r"(?s)^(LATE_)?anon_([[:alnum:]]{5})_(?:\d+_(.+)|((?:text|link)\.html))$";
/// Canvas adds a count or a UUID to a name that the student has used before.
const USED_BEFORE: &str = r"(?:-\d{1,2})?-(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})(\.[^.]*)?$|-\d{1,2}(\.[^.]*)?$";

/// An assignment or a group has a number below this, and hardly any account does.
const FIRST_ACCOUNT: f64 = 100.0;

#[derive(Clone)]
struct Upload {
    label: Label,
    /// Canvas counts all the files of a site. Empty where only Canvas could have given the name.
    number: String,
}

pub fn read(names: &[Name]) -> Reading {
    let ways: Vec<_> = names.iter().map(ways_to_read).collect();
    let uploads = settle(&ways);
    let fit = fit(&uploads.iter().flatten().collect::<Vec<_>>());
    Reading { labels: uploads.into_iter().map(|upload| Some(upload?.label)).collect(), fit }
}

/// In `team_1_106_9006_a.py`, either the name ends with a number or the file's begins with one.
fn ways_to_read(name: &Name) -> Vec<Upload> {
    let upload = |student: &str, is_late, id: &str, number: &str, file: &str| {
        let added = regex!(USED_BEFORE);
        let first_name = added.is_match(file).then(|| added.replace(file, "$1$2").into());
        let label = Label { is_late, first_name, ..Label::new(student, id, file) };
        Upload { label, number: number.into() }
    };
    if name.is_folder {
        return Vec::new();
    }
    if let Some(found) = regex!(ANONYMOUS).captures(&name.text) {
        let file = found.get(3).or(found.get(4)).map_or("", |file| file.as_str());
        return vec![upload("anon", found.get(1).is_some(), &found[2], "", file)];
    }
    let mut ways = Vec::new();
    if let Some(found) = regex!(UPLOAD).captures(&name.text) {
        let is_late = found.get(2).is_some();
        ways.push(upload(&found[1], is_late, &found[3], &found[4], &found[5]));
        if is_late {
            return ways;
        }
        if let Some(number) = found.get(6) {
            let student = format!("{}_{}", &found[1], &found[3]);
            ways.push(upload(&student, false, &found[4], number.as_str(), &found[7]));
            return ways;
        }
    }
    let typed = regex!(TYPED).captures(&name.text);
    ways.extend(
        typed.map(|found| upload(&found[1], found.get(2).is_some(), &found[3], "", &found[4])),
    );
    ways
}

/// Reads each doubtful name in the light of the others.
fn settle(all: &[Vec<Upload>]) -> Vec<Option<Upload>> {
    let clear: Vec<_> = all.iter().filter(|ways| ways.len() == 1).flatten().collect();
    let known: HashSet<_> = clear.iter().map(|upload| &upload.label.key).collect();
    let usual_id = median(clear.iter().map(|upload| &upload.label.id));
    let usual_number = median(clear.iter().map(|upload| &upload.number));
    let firsts = all.iter().filter_map(|ways| ways.first());
    let uses = firsts.map(|upload| (&upload.label.key, &upload.number)).counts();
    let oddness = |upload: &Upload| -> f64 {
        let pairs = [(&upload.label.id, usual_id), (&upload.number, usual_number)];
        let ratio = |(own, usual): (&String, Option<f64>)| Some((size(own)? / usual?).ln().abs());
        pairs.into_iter().filter_map(ratio).sum()
    };
    let mut settled = HashMap::new();
    let pick = |ways: &'_ Vec<Upload>| {
        let [short, long] = &ways[..] else { return ways.first().cloned() };
        let is_long = *settled.entry(short.label.key.clone()).or_insert_with(|| {
            // Canvas gives each file its own number, so this reading is wrong if its number repeats.
            uses[&(&short.label.key, &short.number)] > 1
                || !known.contains(&short.label.key)
                    && match usual_id {
                        Some(_) => oddness(long) < oddness(short),
                        None => {
                            size(&short.label.id) < Some(FIRST_ACCOUNT)
                                && size(&long.label.id) < size(&long.number)
                        }
                    }
        });
        Some(if is_long { long } else { short }.clone())
    };
    all.iter().map(pick).collect()
}

/// A teacher's `hw_3_STUDENT_NAME.py` has the same shape as an upload.
fn fit(uploads: &[&Upload]) -> Fit {
    let mut owners = HashMap::new();
    for Upload { label, number } in uploads {
        if number.starts_with('0') || *owners.entry(&label.id).or_insert(&label.key) != &label.key {
            return Fit::No;
        }
    }
    let has_one_name = uploads.iter().all(|Upload { label, number }| {
        label.student == uploads[0].label.student && !label.is_late && !number.is_empty()
    });
    let is_of_an_assignment =
        |upload: &&Upload| size(&upload.label.id) < Some(FIRST_ACCOUNT) && upload.number.len() >= 4;
    if !has_one_name || owners.len() == uploads.len() {
        Fit::Yes
    } else if uploads.iter().all(is_of_an_assignment) {
        Fit::No
    } else {
        Fit::Perhaps
    }
}

fn size(digits: &str) -> Option<f64> {
    digits.parse::<u64>().ok().map(|number| number.max(1) as f64)
}

fn median<'a>(numbers: impl Iterator<Item = &'a String>) -> Option<f64> {
    let sizes = numbers.filter_map(|digits| size(digits)).sorted_by(f64::total_cmp).collect_vec();
    sizes.get(sizes.len() / 2).copied()
}

#[test]
fn numbers_in_names_and_files_are_told_from_ids() {
    let rows = [
        ("ada_101_9001_my_1_2_a.py", "ada|101|my_1_2_a.py"),
        ("ada_101_9002_text.html", "ada|101|text.html"),
        ("bo_LATE_102_9003_Main-1.java", "bo|102|Main.java"),
        ("cy_103_9004_20231001_a.py", "cy|103|20231001_a.py"),
        ("di_104_9005_a-0b9f2c1e-7c1a-4b3e-9d55-0a1b2c3d4e5f.py", "di|104|a.py"),
        ("team_1_106_9006_main.py", "team_1|106|main.py"),
        ("team_1_106_9007_jill.py", "team_1|106|jill.py"),
        ("team_2_107_9008_a.py", "team_2|107|a.py"),
        ("team_3_108_text.html", "team_3|108|text.html"),
        ("20231234_LATE_109_link.html", "20231234|109|link.html"),
        ("LATE_anon_Zq81x_9009_a.py", "anon|Zq81x|a.py"),
        ("ada_12_34_work/", ""),
        ("ada_1.py", ""),
    ];
    super::label::assert_read(read, &rows);
}
