//! A pass that has no dialogue: the solution reads a file, and writes one.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use super::jury::Game;
use super::recording::Recording;
use super::round::Round;
use crate::fault::{Blame, Result, require};
use crate::flow::convention::TESTLIB_OUTPUT;
use crate::flow::tape::Tape;
use crate::flow::{Moment, Ruling, Side, Transcript};
use crate::problem::{Convention, Verdict};
use crate::process::{Child, Spec};

impl Round<'_> {
    /// The solution runs alone. Kattis's validator then reads its output, and Polygon's checker does.
    pub async fn play_batch(&self, solution: &Spec, transcript: &mut Transcript) -> Result<Game> {
        require!(
            self.hearing.typist.is_none(),
            "pass {} has only an input and an output, and no dialogue to play or to probe",
            self.pass
        );
        let input = || File::open(&self.input).or_setup("cannot read the test");
        let output = || self.room.open(TESTLIB_OUTPUT).or_setup("cannot read in TMPDIR");
        let files = [Some(input()?), Some(self.room.create(TESTLIB_OUTPUT)?)];
        let mut game = Game::new(self.jury, Child::run_on(files, solution, self.cancel).await?);
        if self.hearing.records {
            let sides = [(Side::Referee, input()?), (Side::Solution, output()?)];
            let recording = Recording::new(self.hearing.keeps_tape.then(|| Tape::new(solution)));
            game.recordings
                .push(record(recording, sides, transcript).or_setup("cannot read in TMPDIR")?);
        }
        let written = output()?.metadata().or_setup("cannot read in TMPDIR")?.len();
        if let Some(most) = self.jury.interaction.max_output.filter(|most| written > most.0) {
            let message = format!("the output is longer than {most}");
            (game.ruling, game.moment) = (Ruling::new(Verdict::Wa, message), Moment::BeforeEnd);
        } else if self.jury.convention == Convention::Kattis && game.is_going_well() {
            let spec = self.interactor_spec();
            game.interactor = Child::run_on([Some(output()?), None], &spec, self.cancel).await?;
            (game.ruling, game.feedback) = (self.ruling(&game.interactor)?, self.feedback());
        }
        Ok(game)
    }
}

/// An input and an output, as a dialogue in which each side speaks once.
fn record(
    mut recording: Recording,
    sides: [(Side, File); 2],
    transcript: &mut Transcript,
) -> io::Result<Recording> {
    for (side, file) in sides {
        let mut file = BufReader::new(file);
        while let bytes @ [_, ..] = file.fill_buf()? {
            recording.push(side, bytes);
            recording.trim(0);
            transcript.note_piece(side, bytes);
            let length = bytes.len();
            file.consume(length);
        }
        transcript.flush_pieces();
    }
    Ok(recording)
}
