//! A file's bytes as text, and back again in the same encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub struct Decoded<'b> {
    /// Without the byte-order mark.
    pub text: String,
    /// `None` is UTF-8 in a build that has no other.
    encoding: Option<&'static Encoding>,
    mark: &'b [u8],
}

/// A file that is not text.
pub struct Undecodable {
    /// The text up to where it goes wrong.
    pub good: String,
}

/// The form of Unicode that these bytes are in, and the length of their byte-order mark. `None` for a code page.
pub fn unicode(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(bytes).or_else(|| match bytes {
        // No other text has a zero byte.
        [1..=255, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=255, ..] => Some((UTF_16BE, 0)),
        _ => str::from_utf8(bytes).ok().map(|_| (UTF_8, 0)),
    })
}

pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Undecodable> {
    if crate::ONLY_PLAYS {
        let (mark, bytes) = bytes.split_at(if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
        let good = bytes.utf8_chunks().next().and_then(|it| it.valid().split('\0').next()).unwrap_or_default();
        let whole = (good.len() == bytes.len()).then(|| Decoded { text: good.into(), encoding: None, mark });
        return whole.ok_or_else(|| Undecodable { good: good.into() });
    }
    let (encoding, mark) = unicode(bytes).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        (detector.guess(None, Utf8Detection::Allow), 0)
    });
    let (mark, bytes) = bytes.split_at(mark);
    let (text, has_errors) = encoding.decode_without_bom_handling(bytes);
    match text.find(|letter| letter == '\0' || (has_errors && letter == char::REPLACEMENT_CHARACTER)) {
        Some(end) => Err(Undecodable { good: text[..end].into() }),
        None => Ok(Decoded { text: text.into_owned(), encoding: Some(encoding), mark }),
    }
}

/// Old Macs end a line with a lone return. Swapping it for a newline moves nothing.
pub fn with_newlines(text: &str) -> String {
    let mut parts = text.split('\r');
    let first = String::from(parts.next().unwrap_or_default());
    parts.fold(first, |text, part| text + if part.starts_with('\n') { "\r" } else { "\n" } + part)
}

impl Decoded<'_> {
    /// Another text in the same encoding. `None` if it would not be read back as it is.
    pub fn encoded(&self, text: &str) -> Option<Vec<u8>> {
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let bytes = match self.encoding.unwrap_or(UTF_8) {
            encoding if encoding == UTF_16LE => wide(u16::to_le_bytes),
            encoding if encoding == UTF_16BE => wide(u16::to_be_bytes),
            encoding => encoding.encode(text).0.into_owned(),
        };
        Some([self.mark, &bytes].concat()).filter(|bytes| decode(bytes).is_ok_and(|back| back.text == text))
    }
}
