//! Finds the programs among several sources, by asking their compilers and interpreters.

use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;

use super::compile::Caching;
use super::key::Key;
use super::modules::{self, Module};
use super::parts::Parts;
use super::{Builder, Language, Source, Stubs, class_file, diagnostics};
use crate::fault::{Blame, Fault, Result, require};
use crate::flag::Flag;
use crate::text;

const MAX_PROGRAMS: usize = 20;
/// Each may cost a build.
const MAX_SOURCES: usize = 200;
const MAX_COPIES: usize = 4;

/// How likely a program is to be the one that was meant, the likeliest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rank {
    CalledByStub,
    NamedMain,
    HasMain,
    /// A script that nothing imports.
    Script,
    /// No source of its language is known to be a program, but this one does not build.
    Unknown,
    /// No source of its language has a `main`, so a stub must supply one.
    NoMain,
    Aid,
}

/// What became of one source. Files go by their numbers among the parts.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Finding {
    entry: usize,
    /// `None` if no program starts there.
    rank: Option<Rank>,
    builds: bool,
    with: Vec<usize>,
    /// Those of `with` that it is known to need.
    needs: Vec<usize>,
}

/// A program's rank, its entry, the sources to build it with, and those to try if that fails.
type Found = (Rank, usize, Vec<usize>, Vec<usize>);

struct Search<'a, S> {
    builder: &'a Builder,
    parts: &'a Parts,
    stubs: &'a S,
    cancel: &'a CancellationToken,
}

impl Builder {
    /// The one program that the files hold.
    pub async fn only_program(
        &self,
        parts: &Parts,
        stubs: &impl Fn(&Source) -> Result<Stubs>,
        cancel: &CancellationToken,
    ) -> Result<Source> {
        let mut found = self.programs(parts, stubs, cancel).await?;
        let best = found[0].0;
        let is_rival = |rank| rank == best || (rank == Rank::Unknown && best > Rank::NamedMain);
        let rivals = found.iter().filter(|(rank, _)| is_rival(*rank));
        let describe = |(_, source): &(Rank, Source)| {
            let is_shared = found.iter().filter(|it| it.1.place == source.place).count() > 1;
            let others = source.companions.iter().filter(|it| it.is_compiled && is_shared);
            others.fold(text::name(&source.place), |all, it| {
                format!("{all} + {}", text::name(&it.name))
            })
        };
        let rivals: Vec<_> = rivals.map(describe).collect();
        require!(
            rivals.len() == 1,
            "{} holds several programs: {}. Name the one to judge, and add what it needs with {}; or call it `main`",
            text::name(&parts.folder),
            rivals.join(", "),
            Flag::With
        );
        Ok(found.swap_remove(0).1)
    }

    /// Every program, the likeliest first. There is at least one.
    pub async fn programs(
        &self,
        parts: &Parts,
        stubs: &impl Fn(&Source) -> Result<Stubs>,
        cancel: &CancellationToken,
    ) -> Result<Vec<(Rank, Source)>> {
        let (search, own) = (Search { builder: self, parts, stubs, cancel }, &parts.own);
        let (aids, mut sources): (Vec<_>, Vec<_>) =
            (0..own.len()).filter(|&at| own[at].is_source()).partition(|&at| own[at].is_aid);
        // A shell script beside other sources is there to build or start them.
        let is_shell = |&at: &usize| own[at].language.as_ref().is_none_or(|it| it.obeys_shebang);
        if !sources.iter().all(is_shell) {
            sources.retain(|at| !is_shell(at));
        }
        require!(sources.len() <= MAX_SOURCES, "there are more than {MAX_SOURCES} sources");
        let (mut found, mut left) = (Vec::new(), sources.clone());
        while let Some(&first) = left.first() {
            let family = |at: usize| own[at].language.as_ref().map(Language::family);
            let kin: Vec<_> = left.extract_if(.., |at| family(*at) == family(first)).collect();
            let has_aid = aids.iter().any(|&at| family(at) == family(first));
            match &own[first].language {
                Some(language) if sources.len() > 1 || (has_aid && language.main.is_some()) => {
                    let programs = search.among(language, &kin).await?;
                    // What is named like a test is the program, if the other sources only serve it.
                    if !(has_aid
                        && programs[0].0 == Rank::NoMain
                        && search.lacks_main(programs[0].1, &kin).await?)
                    {
                        found.extend(programs);
                    }
                }
                _ => found.extend(kin.iter().map(|&at| (Rank::Script, at, Vec::new(), Vec::new()))),
            }
        }
        for (rank, entry, ..) in &mut found {
            if own[*entry].is_named_main()
                && matches!(rank, Rank::HasMain | Rank::Script | Rank::Unknown)
            {
                *rank = Rank::NamedMain;
            }
        }
        if found.is_empty() || found.len() + aids.len() <= MAX_PROGRAMS {
            let mut helpers = sources;
            helpers.retain(|at| found.iter().all(|it| it.1 != *at || it.0 == Rank::NoMain));
            found.extend(aids.into_iter().map(|at| (Rank::Aid, at, helpers.clone(), Vec::new())));
        }
        require!(found.len() <= MAX_PROGRAMS, "there are more than {MAX_PROGRAMS} programs");
        found.sort();
        let program = |(rank, entry, with, needs): Found| {
            let mut source = search.source(entry, &with)?;
            // A stray draft must not sink a program that does not need it.
            if source.language.takes_several_sources() && with != needs {
                source.second_try = Some(search.source(entry, &needs)?.into());
            }
            Ok((rank, source))
        };
        found.into_iter().map(program).collect()
    }
}

impl<S: Fn(&Source) -> Result<Stubs>> Search<'_, S> {
    fn source(&self, entry: usize, with: &[usize]) -> Result<Source> {
        self.parts.program(entry, with, &self.builder.settings.languages)
    }

    /// The programs among the sources of one language: each with its entry and its other sources.
    async fn among(&self, language: &Language, kin: &[usize]) -> Result<Vec<Found>> {
        let findings = match &language.main {
            None => self.by_imports(language, kin).await?,
            Some(_) => match self.by_compiler(kin).await {
                // No source of this language can be built here, so any of them may be the program.
                Err(Fault::Setup(_)) if kin.len() < self.parts.own.len() => {
                    let entry = kin.iter().find(|&&at| self.parts.own[at].is_named_main());
                    return Ok(vec![(
                        Rank::Unknown,
                        *entry.unwrap_or(&kin[0]),
                        kin.to_vec(),
                        Vec::new(),
                    )]);
                }
                findings => findings?,
            },
        };
        // A source that is called `main` is the program even if it does not build.
        let rank = |it: &Finding| {
            let is_named = !it.builds && self.parts.own[it.entry].is_named_main();
            it.rank.or(is_named.then_some(Rank::NamedMain))
        };
        let program = |it: &Finding| Some((rank(it)?, it.entry, it.with.clone(), it.needs.clone()));
        let found: Vec<_> = findings.iter().filter_map(program).collect();
        let mut broken = findings.iter().filter(|it| !it.builds && rank(it).is_none());
        if !found.is_empty() {
            for part in broken.map(|it| &self.parts.own[it.entry]) {
                if language.seems_to_start(&part.bytes) {
                    let name = text::name(self.parts.folder.join(&part.name));
                    tracing::warn!("{name} is passed over, since it does not build");
                }
            }
            return Ok(found);
        }
        let needs_no_main = !(self.stubs)(&self.source(kin[0], &[])?)?.compiled.is_empty();
        let sound = findings.iter().find(|it| it.builds).map(|it| (Rank::NoMain, it.entry));
        let broken = broken.next().map(|it| (Rank::Unknown, it.entry));
        let chosen = if needs_no_main { sound.or(broken) } else { broken.or(sound) };
        let (rank, entry) = chosen.unwrap_or((Rank::NoMain, kin[0]));
        Ok(vec![(rank, entry, kin.to_vec(), Vec::new())])
    }

    /// For sources that have no `main`: whether no stub brings one either.
    async fn lacks_main(&self, entry: usize, with: &[usize]) -> Result<bool> {
        let source = self.source(entry, with)?;
        let stubs = (self.stubs)(&source)?;
        Ok(match attempt(self.builder.build_reading(&source, &stubs, self.cancel).await)? {
            Ok(_) => source.language.names_classes() && stubs.compiled.is_empty(),
            Err(printed) => diagnostics::lacks(&printed, "main"),
        })
    }

    /// Where the interpreter cannot tell what is imported, every script may be the program.
    async fn by_imports(&self, language: &Language, kin: &[usize]) -> Result<Vec<Finding>> {
        let files = kin.iter().map(|&at| (&*self.parts.own[at].name, &*self.parts.own[at].bytes));
        let imports = self.builder.imports(language, files.collect(), self.cancel).await?;
        let is_imported = |at| imports.iter().any(|&(by, other)| other == at && by != at);
        let is_ring = (0..kin.len()).all(is_imported);
        let finding = |(at, &entry): (usize, &usize)| {
            let rank = if imports.contains(&(at, at)) { Rank::HasMain } else { Rank::Script };
            let starts = is_ring || !is_imported(at) || self.parts.own[entry].is_named_main();
            Finding {
                entry,
                rank: starts.then_some(rank),
                builds: true,
                with: kin.to_vec(),
                needs: Vec::new(),
            }
        };
        Ok(kin.iter().enumerate().map(finding).collect())
    }

    /// Failed builds are not cached, so the findings are, once a program shows that the tools work.
    async fn by_compiler(&self, kin: &[usize]) -> Result<Vec<Finding>> {
        let Self { builder, cancel, .. } = *self;
        let source = self.source(kin[0], kin)?;
        let stubs = (self.stubs)(&source)?;
        let recipe = builder.recipe(&source, &stubs);
        let compiler = builder.compiler(&recipe, cancel).await?;
        let files: Vec<_> = self.parts.own.iter().map(|it| (&it.name, &it.bytes)).collect();
        let key = builder.key(&recipe, compiler.as_ref(), Caching::On);
        let key = key.filter(|_| builder.settings.sandbox.is_some());
        let key = key.map(|key| Key::of(("starts", key.name(), files, kin)));
        if let Some(entry) = key.as_ref().map(|key| builder.cache.find(key)).transpose()?.flatten()
            && let Ok(findings) = serde_json::from_str(&entry.output)
        {
            return Ok(findings);
        }
        let findings = match source.language.is_c_family() {
            true => self.by_symbols(kin).await?,
            false => self.by_building(&source.language, kin).await?,
        };
        if let Some(key) = key.filter(|_| findings.iter().any(|it| it.rank.is_some())) {
            let mut entry = builder.cache.draft()?;
            entry.output = serde_json::to_string(&findings).or_internal("write down a search")?;
            builder.cache.store(entry, &key, Vec::new())?;
        }
        Ok(findings)
    }

    async fn by_symbols(&self, kin: &[usize]) -> Result<Vec<Finding>> {
        let (mut findings, mut objects) = (Vec::new(), Vec::new());
        for &entry in kin {
            let source = self.source(entry, kin)?;
            let stubs = (self.stubs)(&source)?;
            let recipe = self.builder.recipe(&source, &stubs);
            let object = self.builder.object(&recipe, &recipe.own, Caching::On, self.cancel).await;
            let object = attempt(object)?.ok();
            let rank = object.as_ref().and_then(|it| match &stubs.interface {
                Some(interface) if it.symbols.are_for(interface) => Some(Rank::CalledByStub),
                _ => it.symbols.defines("main").then_some(Rank::HasMain),
            });
            findings.push(Finding { entry, rank, builds: object.is_some(), ..Finding::default() });
            objects.extend(object.map(|object| (entry, object)));
        }
        let is_included =
            |at: usize| objects.iter().any(|it| it.1.includes(&self.parts.own[at].name));
        findings.retain(|it| it.rank.is_some() || !is_included(it.entry));
        let ranked = |rank| findings.iter().filter(move |it| it.rank == rank).map(|it| it.entry);
        let (helpers, callee): (Vec<_>, _) =
            (ranked(None).collect(), ranked(Some(Rank::CalledByStub)).next());
        let module = |&number: &usize| {
            let symbols = &objects.iter().find(|it| it.0 == number)?.1.symbols;
            Some(Module { number, name: &self.parts.own[number].name, symbols })
        };
        // One that does not build may be the one that is needed, and then its errors are shown.
        let broken: Vec<_> = helpers.iter().copied().filter(|at| module(at).is_none()).collect();
        let mut programs = Vec::new();
        for finding in findings {
            // A `main` of the solution's own may call what a stub would.
            let callee = callee.filter(|_| finding.rank != Some(Rank::CalledByStub));
            let with: Vec<_> = helpers.iter().copied().chain(callee).collect();
            let others: Vec<_> = with.iter().filter_map(module).collect();
            let sets = match module(&finding.entry).filter(|_| finding.rank.is_some()) {
                Some(entry) => modules::needed_by(&entry, &others, MAX_PROGRAMS + 1),
                None => vec![Vec::new()],
            };
            for set in &sets {
                let needs = [&set[..], &broken].concat();
                // A source that nothing calls may still act, through a constructor.
                let with = if sets.len() == 1 { with.clone() } else { needs.clone() };
                programs.push(Finding { with, needs, ..finding.clone() });
            }
        }
        Ok(programs)
    }

    /// A program starts at a source if it builds from there: with all the others; or with those in
    /// which the compiler found no fault, and at most one more, such as a module's copy; or alone.
    async fn by_building(&self, language: &Language, kin: &[usize]) -> Result<Vec<Finding>> {
        let (own, mut order) = (&self.parts.own, kin.to_vec());
        // Where sources are built together, this only chooses the name that the program goes by.
        order.sort_by_key(|&at| {
            (!own[at].is_named_main(), !language.seems_to_start(&own[at].bytes))
        });
        let all = if language.takes_several_sources() { kin } else { &[] };
        let mut sound = all.to_vec();
        let (mut findings, mut failed) = (Vec::<Finding>::new(), Vec::new());
        for entry in order {
            let is_covered = |it: &Finding| it.rank.is_some() && it.with.contains(&entry);
            if !language.names_classes() && findings.iter().any(is_covered) {
                continue;
            }
            let known = findings.len();
            for attempt_number in 0..4 {
                let suspects = all.iter().filter(|at| !sound.contains(at) && **at != entry);
                let choices = match attempt_number {
                    0 => vec![all.to_vec()],
                    1 => vec![sound.clone()],
                    2 => {
                        suspects.take(MAX_COPIES).map(|&at| [&sound[..], &[at]].concat()).collect()
                    }
                    _ => vec![Vec::new()],
                };
                for others in choices {
                    let mut with = kin.to_vec();
                    with.retain(|at| *at == entry || others.contains(at));
                    if failed.contains(&with) {
                        continue;
                    }
                    let source = self.source(entry, &with)?;
                    let stubs = (self.stubs)(&source)?;
                    match self.rank_by_building(&source, &stubs).await? {
                        Ok(rank) => {
                            findings.push(Finding {
                                entry,
                                rank,
                                builds: true,
                                with,
                                needs: Vec::new(),
                            });
                            continue;
                        }
                        Err(printed) if attempt_number == 0 => {
                            sound.retain(|&at| !own[at].is_named_in(&printed, language));
                        }
                        Err(_) => {}
                    }
                    // A stub takes the entry under a name of its own, so each entry is a new build.
                    failed.extend(stubs.solution_name.is_none().then_some(with));
                }
                if findings.len() > known {
                    break;
                }
            }
            if findings.len() == known {
                findings.push(Finding { entry, with: kin.to_vec(), ..Finding::default() });
            }
        }
        Ok(findings)
    }

    /// The inner `Err` is what the compiler printed.
    async fn rank_by_building(
        &self,
        source: &Source,
        stubs: &Stubs,
    ) -> Result<Result<Option<Rank>, String>> {
        let copy = self.builder.recipe(source, stubs).own;
        let built = attempt(self.builder.build_reading(source, stubs, self.cancel).await)?;
        Ok(built.map(|program| {
            let files = program.built.as_ref().map(|built| built.files());
            let starts = !source.language.names_classes()
                || files.is_some_and(|files| class_file::has_main(&files, &copy));
            starts.then_some(Rank::HasMain)
        }))
    }
}

/// The inner `Err` is what the compiler printed.
fn attempt<T>(built: Result<T>) -> Result<Result<T, String>> {
    match built {
        Err(Fault::Solution(error)) => Ok(Err(error.diagnostics.unwrap_or_default())),
        built => built.map(Ok),
    }
}
