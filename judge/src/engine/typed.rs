//! Single dialogues, which give no score: that of a typist, or of a solution.

use std::cell::RefCell;
use std::rc::Rc;

use tokio_util::sync::CancellationToken;

use super::Engine;
use crate::fault::{Result, require};
use crate::flow::typist::Typist;
use crate::flow::{Explanation, Play, Transcript, Trial, interactive};
use crate::problem::{Test, Verdict};
use crate::program::Program;
use crate::units::Bytes;

const MAX_DIALOGUE: Bytes = Bytes::mib(16);

pub struct Typed {
    pub verdict: Verdict,
    pub trial: Trial,
    /// Unless the verdict is AC.
    pub explanation: Option<Explanation>,
}

impl Engine {
    /// The trial, and its dialogue in the form of an `.interaction` file.
    pub async fn record(
        &self,
        solution: &Program,
        test: &Test,
        cancel: &CancellationToken,
    ) -> Result<(Trial, String)> {
        let (dialogue, mut transcript) =
            (Rc::new(RefCell::new(String::new())), Transcript::default());
        let kept = dialogue.clone();
        transcript.screen = Some(Box::new(move |mark, line| {
            if kept.borrow().len() as u64 <= MAX_DIALOGUE.0 {
                *kept.borrow_mut() += &format!("{mark}{line}\n");
            }
        }));
        let trial = self.flow.play(Play::new(solution, test, cancel), &mut transcript).await?;
        let fits = dialogue.borrow().len() as u64 <= MAX_DIALOGUE.0
            || trial.outcome.verdict != Verdict::Ac;
        require!(
            fits,
            "the dialogue of test {} is over {MAX_DIALOGUE}; put a smaller test first",
            test.name
        );
        Ok((trial, dialogue.take()))
    }

    pub async fn play_typed(
        &self,
        test: &Test,
        typist: impl Typist + 'static,
        transcript: &mut Transcript,
        cancel: &CancellationToken,
    ) -> Result<Typed> {
        let (listener, typist) = (Program::of(interactive::listener()), RefCell::new(typist));
        let play = Play { typist: Some(&typist), ..Play::new(&listener, test, cancel) };
        let trial = self.flow.play(play, transcript).await?;
        let (verdict, mut explanation) = (test.worth.verdict(trial.outcome), None);
        if verdict != Verdict::Ac {
            explanation = Some(self.flow.explain(play, &[&trial]).await?);
        }
        Ok(Typed { verdict, trial, explanation })
    }
}
