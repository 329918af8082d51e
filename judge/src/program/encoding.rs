//! A source's bytes as its compiler wants them: with LF line ends and no byte-order mark.

use encoding_rs::{Encoding, UTF_8};

use super::Language;

/// A header has no language, and keeps its encoding.
pub fn prepare(bytes: &[u8], language: Option<&Language>) -> Vec<u8> {
    let keeps_bytes =
        language.is_none_or(|language| language.any_encoding) || declares_encoding(bytes);
    let bytes = match Encoding::for_bom(bytes) {
        None if keeps_bytes => bytes.to_vec(),
        _ => UTF_8.decode(bytes).0.into_owned().into_bytes(),
    };
    let is_before_lf = |at: usize| bytes[at] == b'\r' && bytes.get(at + 1) == Some(&b'\n');
    let kept = (0..bytes.len()).filter(|&at| !is_before_lf(at));
    kept.map(|at| if bytes[at] == b'\r' { b'\n' } else { bytes[at] }).collect()
}

/// Python's `# coding: NAME`, for anything but UTF-8.
fn declares_encoding(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy).any(|line| {
        let name = line.split_once("coding").and_then(|(_, rest)| rest.strip_prefix([':', '=']));
        line.starts_with('#')
            && name.is_some_and(|name| !name.trim_start().to_lowercase().starts_with("utf"))
    })
}

pub fn is_text(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some() || !start.contains(&0)
}
