//! One test, with a typist in the solution's place.

use std::cell::RefCell;

use tokio_util::sync::CancellationToken;

use super::Engine;
use crate::fault::Result;
use crate::flow::typist::Typist;
use crate::flow::{Explanation, Play, Transcript, Trial, interactive};
use crate::problem::{Test, Verdict};
use crate::program::Program;

pub struct Typed {
    pub verdict: Verdict,
    pub trial: Trial,
    /// Unless the verdict is AC.
    pub explanation: Option<Explanation>,
}

impl Engine {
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
