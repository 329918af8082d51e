//! Runs a solution against its interactor, until both have ended or one has settled the verdict.

use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

use super::recording::Recording;
use super::watch::{InteractorWatch, SOLUTION, Stopped};
use super::wiring::{self, TO_INTERACTOR, TO_SOLUTION, Wiring};
use crate::fault::{Blame, Result};
use crate::flow::{Moment, Side, Transcript};
use crate::process::watch::HOST;
use crate::process::{Ending, Launch, Party, SUPERVISE, Spec};

pub struct Pair<'a> {
    party: Party,
    fifo: Option<PathBuf>,
    pub watch: InteractorWatch,
    pub recording: Recording,
    transcript: &'a mut Transcript,
}

impl<'a> Pair<'a> {
    pub async fn start(
        solution: &Spec,
        interactor: &Spec,
        wiring: Wiring,
        transcript: &'a mut Transcript,
        cancel: &CancellationToken,
    ) -> Result<Self> {
        let launch = |spec, [stdin, stdout]: [_; 2]| Launch { spec, stdin, stdout: Some(stdout) };
        let (host, guest) =
            (launch(interactor, wiring.interactor), launch(solution, wiring.solution));
        Ok(Self {
            party: Party::start(Some(host), vec![guest], wiring.links.into(), cancel).await?,
            fifo: wiring.fifo,
            watch: InteractorWatch::new(solution.limits),
            recording: Recording::default(),
            transcript,
        })
    }

    /// Also returns why the judge stopped it, if it did.
    pub async fn wait_for_interactor(&mut self) -> Result<(Ending, Option<Stopped>)> {
        while self.party.is_running(HOST) {
            if let Some(why) = self.step().await? {
                let ending = self.party.stop(HOST, None).await?;
                return Ok((ending.clone(), ending.exit.is_none().then_some(why)));
            }
        }
        Ok((self.party.endings[HOST].clone(), None))
    }

    /// Call this once the interactor has ended. Only an accepted solution is left to end by itself.
    pub async fn end_solution(&mut self, is_accepted: bool) -> Result<Ending> {
        while is_accepted && self.party.is_running(SOLUTION) {
            self.step().await?;
        }
        if self.party.is_running(SOLUTION) {
            // The interactor's last words belong to the dialogue, though nobody will read them.
            let mut heard = recorder(&mut self.recording, self.transcript);
            let link = &self.party.links[TO_SOLUTION];
            while link.leftovers(|bytes| heard(HOST, bytes)).or_internal(SUPERVISE)? {}
        }
        self.recording.trim(0);
        self.transcript.flush_pieces();
        self.party.stop(SOLUTION, None).await.cloned()
    }

    /// Returns a reason to stop the interactor, if one has come up.
    async fn step(&mut self) -> Result<Option<Stopped>> {
        let had_interactor = self.party.is_running(HOST);
        let looked = self.party.step(recorder(&mut self.recording, self.transcript)).await?;
        let Party { links, endings, .. } = &mut self.party;
        if let Some(unread) = links[TO_INTERACTOR].left_unread.filter(|_| had_interactor) {
            // What the interactor never read played no part in its ruling.
            self.recording.forget_unread(unread);
        }
        if self.recording.needs_trimming() {
            self.recording.trim(links[TO_INTERACTOR].carried_unread());
        }
        let Some((look, stall)) = looked else { return Ok(None) };
        let stop =
            self.watch.observe(&look, stall, &endings[SOLUTION], links[TO_SOLUTION].discarded);
        if self.watch.moment == Moment::AtEnd {
            links[TO_INTERACTOR].close();
            self.fifo.iter().for_each(|fifo| wiring::release_late_reader(fifo));
        }
        Ok(stop)
    }
}

fn recorder(recording: &mut Recording, transcript: &mut Transcript) -> impl FnMut(usize, &[u8]) {
    |writer, bytes| {
        let side = if writer == HOST { Side::Referee } else { Side::Solution };
        recording.push(side, bytes);
        transcript.note_piece(side, bytes);
    }
}
