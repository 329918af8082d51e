//! Builds C and C++ one source at a time, so that the symbols of the objects decide what is linked.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use object::{Object as _, ObjectSymbol};
use tokio_util::sync::CancellationToken;

use super::cache::Entry;
use super::compile::Caching;
use super::recipe::Recipe;
use super::{Builder, Interface, Source, Stubs, Style, Symbols, diagnostics, inputs, tokens};
use crate::fault::{Blame, Fault, Result};
use crate::files;

/// What the user may name to the linker, with `--build-arg`.
const LINKED: [&str; 8] = ["a", "c", "cc", "cpp", "cxx", "o", "s", "so"];

pub struct Object {
    entry: Entry,
    bytes: Vec<u8>,
    pub symbols: Symbols,
}

impl Symbols {
    pub fn defines(&self, function: &str) -> bool {
        self.defined.iter().any(|symbol| is_symbol_of(symbol, function))
    }

    fn lacks(&self, function: &str) -> bool {
        self.needed.difference(&self.defined).any(|symbol| is_symbol_of(symbol, function))
    }

    /// Whether they define the function that the stub calls, and leave the other to the stub.
    pub fn are_for(&self, interface: &Interface) -> bool {
        self.defines(interface.calls) && self.lacks(interface.offers)
    }
}

/// C++ adds the length of a function's name before it, and the types of its parameters after it.
fn is_symbol_of(symbol: &str, function: &str) -> bool {
    symbol == function || symbol.starts_with(&format!("_Z{}{function}", function.len()))
}

impl Object {
    pub fn includes(&self, source: &Path) -> bool {
        source.file_name().is_some_and(|name| self.entry.headers.contains(&*name.to_string_lossy()))
    }
}

impl Builder {
    /// Compiles one source, with the first of the interface's preludes that suits it.
    pub(super) async fn object(
        &self,
        recipe: &Recipe<'_>,
        unit: &Path,
        caching: Caching,
        cancel: &CancellationToken,
    ) -> Result<Object> {
        let compile =
            async |prelude| self.compile_object(recipe, unit, prelude, caching, cancel).await;
        let Some(Interface { calls, offers, preludes, .. }) = recipe.stubs.interface else {
            return compile(&[]).await;
        };
        // The text only sets the order of the tries, to spare a build.
        let is_bare = tokens::only_calls(&String::from_utf8_lossy(recipe.files[unit]), offers);
        let mut order = [&[], preludes[0], preludes[1]];
        order.swap(0, is_bare.into());
        let first = compile(order[0]).await;
        let is_settled = match &first {
            Ok(object) if is_bare => !object.symbols.defines(offers),
            Ok(object) => !diagnostics::guesses_at(&object.entry.output, offers),
            Err(Fault::Solution(error)) => {
                error.diagnostics.iter().all(|it| !it.contains(calls) && !it.contains(offers))
            }
            Err(_) => true,
        };
        for prelude in order.into_iter().skip(1).filter(|_| !is_settled) {
            match compile(prelude).await {
                Err(Fault::Solution(_)) => {}
                other => return other,
            }
        }
        first
    }

    async fn compile_object(
        &self,
        recipe: &Recipe<'_>,
        unit: &Path,
        prelude: &[&str],
        caching: Caching,
        cancel: &CancellationToken,
    ) -> Result<Object> {
        let mut recipe = Recipe { units: vec![unit.into()], links_apart: false, ..recipe.clone() };
        recipe.flags.retain(|flag| {
            !files::has_extension(flag.as_ref(), &LINKED) || !Path::new(flag).is_file()
        });
        // An object for link-time optimisation would have no symbols to read.
        recipe.flags.extend(prelude.iter().chain(&["-fno-lto", "-c"]).map(OsString::from));
        let entry = Box::pin(self.compile(&recipe, caching, cancel)).await?;
        let unreadable = &format!(
            "{} does not work on this machine: its compiler made no object",
            recipe.language.name
        );
        let bytes = fs::read(entry.files().join(&recipe.output)).or_setup(unreadable)?;
        let (file, mut symbols) =
            (object::File::parse(&*bytes).or_setup(unreadable)?, Symbols::default());
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let set =
                if symbol.is_undefined() { &mut symbols.needed } else { &mut symbols.defined };
            set.insert(String::from_utf8_lossy(symbol.name_bytes().or_setup(unreadable)?).into());
        }
        Ok(Object { entry, bytes, symbols })
    }

    /// Builds the program in `entry`, with the interface's stub if the objects call for it.
    pub(super) async fn link(
        &self,
        recipe: &Recipe<'_>,
        entry: &mut Entry,
        caching: Caching,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let is_required = |unit: &PathBuf| *unit == recipe.own || recipe.stubs.holds(unit);
        let (mut objects, mut broken) = (Vec::<(&PathBuf, Object)>::new(), None);
        for unit in &recipe.units {
            if is_required(unit) || !objects.iter().any(|(_, it)| it.includes(unit)) {
                match self.object(recipe, unit, caching, cancel).await {
                    Err(fault @ Fault::Solution(_)) if !is_required(unit) => {
                        broken = broken.or(Some(fault))
                    }
                    object => objects.push((unit, object?)),
                }
            }
        }
        // Neither a source that another includes nor another program is a part to link.
        let has_main =
            objects.iter().any(|(unit, it)| is_required(unit) && it.symbols.defines("main"));
        let is_spare = |(unit, object): &(&PathBuf, Object)| {
            let is_included = objects.iter().any(|(_, other)| other.includes(unit));
            !is_required(unit) && (is_included || (has_main && object.symbols.defines("main")))
        };
        let mut linked: Vec<_> =
            objects.iter().filter(|it| !is_spare(it)).map(|it| &it.1).collect();
        let mut all = Symbols::default();
        for Object { symbols, entry: own, .. } in &linked {
            all.defined.extend(symbols.defined.iter().cloned());
            all.needed.extend(symbols.needed.iter().cloned());
            entry.output += &own.output;
            entry.headers.extend(own.headers.iter().cloned());
        }
        let wants_stub = |it: &&Interface| match all.defines("main") {
            _ if recipe.stubs.style == Style::Function => true,
            true => all.are_for(it),
            false => all.defines(it.calls) || all.lacks(it.offers),
        };
        let (mut link, mut stub) = (recipe.clone(), None);
        if let Some(interface) = recipe.stubs.interface.as_ref().filter(wants_stub) {
            // Nothing of the solution goes into the stub, so one object serves every build.
            let nothing = Source::new(recipe.language.clone(), String::new(), Vec::new());
            let stubs = Stubs { files: recipe.stubs.files.clone(), ..Stubs::default() };
            let (alone, source) = (self.recipe(&nothing, &stubs), interface.source.as_ref());
            let object =
                self.compile_object(&alone, source, interface.flags, caching, cancel).await?;
            linked.push(stub.insert(object));
            link.flags.extend((interface.link_flags)(&all).into_iter().map(OsString::from));
            entry.has_stub = true;
        }
        let folder = entry.files();
        link.units = (0..linked.len()).map(|number| format!(".{number}.o").into()).collect();
        for (name, object) in link.units.iter().zip(&linked) {
            fs::write(folder.join(name), &object.bytes)
                .or_setup("cannot write in the build cache")?;
        }
        if !recipe.language.takes_several_sources() {
            link.flags.extend(link.units[1..].iter().map(OsString::from));
        }
        let mut linker = self.compiler(&link, cancel).await?.expect("it has compiled the objects");
        // A `-x` of the user's would have the objects read as sources.
        if let Some(first) = linker.args.iter().position(|arg| Path::new(arg).ends_with(".0.o"))
            && linker.args[..first].iter().any(|arg| arg.as_encoded_bytes().starts_with(b"-x"))
        {
            linker.args.insert(first, "-xnone".into());
        }
        let ending = self.run_compiler(&linker, entry, cancel).await?;
        if !ending.is_clean() {
            let error = diagnostics::compile_error(&ending, &recipe.alias);
            return Err(broken.unwrap_or(Fault::Solution(error.into())));
        }
        link.units.iter().for_each(|name| drop(fs::remove_file(folder.join(name))));
        entry.output += &diagnostics::output(&ending);
        let read = objects.iter().map(|(_, object)| object.entry.inputs.clone());
        let read = read
            .collect::<Option<Vec<_>>>()
            .filter(|_| broken.is_none() || linker.sandbox.is_some());
        entry.inputs = read.map(|read| inputs::outside(&folder, read.concat(), &linker.args));
        Ok(())
    }
}
