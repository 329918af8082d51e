//! Finds the Java class to start, from what the compiler wrote.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

const STATIC: u16 = 0x8;

struct Class {
    /// Qualified, as `java` wants it.
    name: String,
    source: String,
    has_static_main: bool,
    has_main: bool,
}

/// A class with a `main`: by choice one from the file `source`, and the one named after that file.
pub fn main_class(folder: &Path, source: &Path) -> Option<String> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let class_files = files.filter(|file| file.path().extension() == Some("class".as_ref()));
    let classes = class_files.filter_map(|file| parse(&fs::read(file.path()).ok()?));
    let best = classes
        .filter(|class| class.has_main && !class.name.starts_with(['-', '@']))
        .min_by_key(|class| {
            let is_namesake =
                class.name.rsplit('.').next().map(AsRef::as_ref) == source.file_stem();
            (
                source.file_name() != Some(class.source.as_ref()),
                !class.has_static_main,
                !is_namesake,
            )
        });
    best.map(|class| class.name)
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

    let [_access, this, _parent, interfaces] =
        [file.number()?, file.number()?, file.number()?, file.number()?];
    file.take(2 * usize::from(interfaces))?;
    let name = text(constant(this)?)?.replace('/', ".");
    let mut class = Class { name, source: String::new(), has_static_main: false, has_main: false };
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
