//! Finds the Java or Kotlin class to start, from what the compiler wrote.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

const MAX_CLASS: u64 = 16 << 20;
const PUBLIC: u16 = 0x1;
const STATIC: u16 = 0x8;

#[derive(Default)]
struct Class {
    /// Its name with its package, as `java` wants it.
    name: String,
    source: String,
    is_public: bool,
    has_static_main: bool,
    has_main: bool,
}

/// A class that has a `main`. Of several, one that comes from the file `source` is preferred.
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
    classes.retain(|class| class.has_main && !class.name.starts_with(['-', '@']));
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

/// Chapter 4 of the Java Virtual Machine Specification has the format.
fn parse(bytes: &[u8]) -> Option<Class> {
    let mut file = Reader(bytes.strip_prefix(b"\xca\xfe\xba\xbe")?.get(4..)?);
    let (count, mut constants) = (file.number()?, vec![&[][..]]);
    while constants.len() < count.into() {
        let tag = file.take(1)?[0];
        let length = match tag {
            1 => file.number()?.into(),
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        constants.push(file.take(length)?);
        // A long or a double takes two places.
        constants.extend(matches!(tag, 5 | 6).then_some(&[][..]));
    }
    let constant = |index: u16| constants.get(usize::from(index)).copied();
    let text = |index: &[u8]| {
        Some(String::from_utf8_lossy(constant(Reader(index).number()?)?).into_owned())
    };

    let [access, this, _parent, interfaces] =
        [file.number()?, file.number()?, file.number()?, file.number()?];
    file.take(2 * usize::from(interfaces))?;
    let name = text(constant(this)?)?.replace('/', ".");
    let mut class = Class { name, is_public: access & PUBLIC != 0, ..Class::default() };
    for _fields_then_methods in 0..2 {
        for _ in 0..file.number()? {
            let (access, name, kind) =
                (file.number()?, constant(file.number()?)?, constant(file.number()?)?);
            file.attributes()?;
            let takes_words = kind == b"([Ljava/lang/String;)V";
            class.has_main |= name == b"main" && (takes_words || kind == b"()V");
            class.has_static_main |= name == b"main" && takes_words && access & STATIC != 0;
        }
    }
    let source =
        file.attributes()?.into_iter().find(|&(name, _)| constant(name) == Some(b"SourceFile"));
    Some(Class { source: source.and_then(|(_, index)| text(index)).unwrap_or_default(), ..class })
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self) -> Option<u16> {
        self.take(2)?.try_into().ok().map(u16::from_be_bytes)
    }

    /// Each one's name, as the index of a constant, and its contents.
    fn attributes(&mut self) -> Option<Vec<(u16, &'a [u8])>> {
        let attribute = |file: &mut Self| {
            let (name, length) =
                (file.number()?, u32::from_be_bytes(file.take(4)?.try_into().ok()?));
            Some((name, file.take(length as usize)?))
        };
        (0..self.number()?).map(|_| attribute(self)).collect()
    }
}
