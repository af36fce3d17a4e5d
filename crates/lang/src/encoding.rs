//! A file's bytes as text, and back again in the same encoding.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub struct Decoded<'b> {
    /// Without the byte-order mark.
    pub text: String,
    encoding: &'static Encoding,
    mark: &'b [u8],
}

/// A file that is not text in any encoding that we know.
pub struct Undecodable {
    /// The text up to where it goes wrong.
    pub good: String,
}

pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Undecodable> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, ..] => (UTF_16BE, 0),
        _ if is_western(bytes) => (WINDOWS_1252, 0),
        _ => (UTF_8, 0),
    });
    let (mark, bytes) = bytes.split_at(mark);
    let (text, has_errors) = encoding.decode_without_bom_handling(bytes);
    match text.find(|letter| letter == '\0' || (has_errors && letter == char::REPLACEMENT_CHARACTER)) {
        Some(end) => Err(Undecodable { good: text[..end].into() }),
        None => Ok(Decoded { text: text.into_owned(), encoding, mark }),
    }
}

/// Any bytes at all are valid Windows-1252, so damaged UTF-8 and other code pages must be told from it by their looks.
fn is_western(bytes: &[u8]) -> bool {
    const UNUSED: [u8; 5] = [0x81, 0x8d, 0x8f, 0x90, 0x9d];
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    let has_foreign_word = || bytes.windows(4).any(|run| run.iter().all(|byte| *byte >= 0xa1) && run[0] != run[1]);
    broken > 4 * sound && !bytes.iter().any(|byte| UNUSED.contains(byte)) && !has_foreign_word()
}

/// Old Macs end a line with a lone return. Swapping it for a newline moves nothing.
pub fn with_newlines(text: &str) -> String {
    let mut parts = text.split('\r');
    let first = String::from(parts.next().unwrap_or_default());
    parts.fold(first, |text, part| text + if part.starts_with('\n') { "\r" } else { "\n" } + part)
}

impl Decoded<'_> {
    /// `None` if the text has a letter that the encoding has not.
    pub fn encoded(&self) -> Option<Vec<u8>> {
        let wide = |bytes: fn(u16) -> [u8; 2]| self.text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let bytes = match self.encoding {
            encoding if encoding == UTF_16LE => wide(u16::to_le_bytes),
            encoding if encoding == UTF_16BE => wide(u16::to_be_bytes),
            encoding => match encoding.encode(&self.text) {
                (_, _, true) => return None,
                (bytes, ..) => bytes.into_owned(),
            },
        };
        Some([self.mark, &bytes].concat())
    }
}
