//! Finds the Java or Kotlin class to start, from what the compiler wrote.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use cafebabe::attributes::AttributeData;
use cafebabe::{ClassAccessFlags, MethodAccessFlags, ParseOptions};
use walkdir::WalkDir;

const MAX_CLASS: u64 = 16 << 20;
/// The kinds of a `main`: it takes the command's words, or nothing.
const WITH_WORDS: &str = "([Ljava/lang/String;)V";
const WITHOUT_WORDS: &str = "()V";

/// A class that has a `main`.
struct Class {
    /// Its name with its package, as `java` wants it.
    name: String,
    source: String,
    is_public: bool,
    has_static_main: bool,
}

/// Of several classes, one that comes from the file `source` is preferred.
pub fn main_class(folder: &Path, source: &Path) -> Option<String> {
    let order = |class: &Class| {
        let is_namesake = class.name.rsplit('.').next().map(AsRef::as_ref) == source.file_stem();
        // Kotlin puts the functions of `a.kt` that are outside any class into the class `AKt`.
        let is_top_level = class.source.ends_with(".kt") && class.name.ends_with("Kt");
        let (is_own, is_outer) = (class.is_from(source), !class.name.contains('$'));
        Reverse([
            is_own,
            class.has_static_main,
            is_top_level,
            is_outer,
            class.is_public,
            is_namesake,
        ])
    };
    with_main(folder).into_iter().min_by_key(order).map(|class| class.name)
}

pub fn has_main(folder: &Path, source: &Path) -> bool {
    with_main(folder).iter().any(|class| class.is_from(source))
}

impl Class {
    fn is_from(&self, source: &Path) -> bool {
        source.file_name() == Some(self.source.as_ref())
    }
}

fn with_main(folder: &Path) -> Vec<Class> {
    let mut classes = Vec::new();
    for file in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        match file.path().extension().and_then(|extension| extension.to_str()) {
            Some("class") => classes.extend(fs::read(file.path()).ok().and_then(|it| parse(&it))),
            Some("jar") => classes.extend(in_jar(file.path()).unwrap_or_default()),
            _ => {}
        }
    }
    // `java` would take a name that starts with one of these for an option.
    classes.retain(|class| !class.name.starts_with(['-', '@']));
    classes
}

/// Kotlin's own library is packed with the program, and is passed over.
fn in_jar(path: &Path) -> Option<Vec<Class>> {
    let mut jar = zip::ZipArchive::new(std::io::BufReader::new(File::open(path).ok()?)).ok()?;
    let count = jar.len();
    let class = |index| {
        let is_own = |name: &str| name.ends_with(".class") && !name.starts_with("kotlin/");
        is_own(&jar.name_for_index(index)?.ok()?).then_some(())?;
        let mut bytes = Vec::new();
        jar.by_index(index).ok()?.take(MAX_CLASS).read_to_end(&mut bytes).ok()?;
        parse(&bytes)
    };
    Some((0..count).filter_map(class).collect())
}

/// `None` unless the class has a `main`.
fn parse(bytes: &[u8]) -> Option<Class> {
    let mut options = ParseOptions::default();
    let file = cafebabe::parse_class_with_options(bytes, options.parse_bytecode(false)).ok()?;
    let main = |kind: &str| {
        file.methods.iter().find(|it| it.name == "main" && it.descriptor.to_string() == kind)
    };
    main(WITH_WORDS).or(main(WITHOUT_WORDS))?;
    let source = file.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::SourceFile(name) => Some(name.to_string()),
        _ => None,
    });
    Some(Class {
        name: file.this_class.replace('/', "."),
        source: source.unwrap_or_default(),
        is_public: file.access_flags.contains(ClassAccessFlags::PUBLIC),
        has_static_main: main(WITH_WORDS)
            .is_some_and(|main| main.access_flags.contains(MethodAccessFlags::STATIC)),
    })
}
