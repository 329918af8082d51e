//! The command for a grader, which is linked with the solution.

use cluedo_base::flag::Flag;
use cluedo_base::text;

use super::{Guess, checker, included_headers};
use crate::format::advice::contents::Contents;
use crate::format::advice::referee::{self, Kind, Referee, matches};
use crate::grading::code::OtherInput;

impl Guess {
    pub(super) fn add_grader(&mut self, contents: &Contents, grader: &Referee) {
        self.referee = "a grader";
        self.add(Flag::Grader, contents.shown(&grader.path));

        // A grader gets those that lie beside it anyway.
        for header in included_headers(contents, &grader.path) {
            if header.parent() != grader.path.parent() {
                self.add(Flag::With, contents.shown(header));
            }
        }

        let files = grader.opened_files();
        match files.input {
            Some(OtherInput::File(name)) => self.add(Flag::GraderInput, name),
            Some(input @ OtherInput::Arguments) => {
                self.obstacle = Some(format!(
                    "{} {}, but no manager is there. If you have a grader that reads the test itself, name it with {}.",
                    text::name(&grader.path),
                    input.describe(),
                    Flag::Grader
                ));
            }
            None => {}
        }
        if let Some(name) = files.output {
            self.add(Flag::GraderOutput, name);
        }

        if is_the_jurys(contents, grader) {
            self.add_graders_checker(contents, grader);
        }
    }

    /// A checker of an unknown kind is left out, since it could get its arguments in the wrong order.
    fn add_graders_checker(&mut self, contents: &Contents, grader: &Referee) {
        let Some(checker) = checker(contents, grader) else {
            return;
        };
        let source = contents.text(checker);
        if matches("translate:(success|wrong)", &source) {
            self.add_checker(contents, grader);
            self.add(Flag::Convention, "cms");
            self.add_pass_fail();
        } else if matches(r"registerTestlibCmd\s*\(", &source) {
            self.add_checker(contents, grader);
            self.add_all_or_nothing(contents, grader);
        }
    }
}

/// The jury's checker may not understand what any other grader prints.
fn is_the_jurys(contents: &Contents, grader: &Referee) -> bool {
    let mut candidates = referee::find(contents);
    candidates.retain(|other| {
        other.kind == Kind::Grader
            && other.path.extension() == grader.path.extension()
            && !other.is_for_contestants()
    });
    matches!(&candidates[..], [only] if only.path == grader.path)
}
