//! Goes through one XML file of a workbook, without holding it whole or unpacking more than the limit.

use std::borrow::Cow;
use std::io::{BufReader, Read};

use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use zip::result::ZipError;

use super::{LOCKED, Package, Result, damaged, part_name};
use crate::limits;

/// Names are without their prefixes, which each program chooses for itself.
pub enum Part<'p> {
    Open(&'p str, Attributes<'p>),
    Close(&'p str),
    Text(&'p str),
}

#[derive(Clone, Copy)]
pub struct Attributes<'p>(&'p BytesStart<'p>);

const DEEPEST: usize = 100;
/// No cell holds more, and nor does anything else that is read.
pub const LONGEST_TEXT: usize = 1 << 20;

impl<'p> Attributes<'p> {
    pub fn each(self) -> impl Iterator<Item = (&'p str, Cow<'p, str>)> {
        let mut attributes = self.0.attributes();
        // Looking for repeats would take the square of their number.
        attributes.with_checks(false);
        attributes.map_while(|it| it.ok()).filter(|it| it.value.len() <= LONGEST_TEXT).map(|it| {
            let plain = it.value.contains('&').then(|| unescape(&it.value).ok().map(Cow::into_owned)).flatten();
            (it.key.0.rsplit(':').next().unwrap_or_default(), plain.map_or(it.value, Cow::Owned))
        })
    }

    pub fn get(self, name: &str) -> Option<Cow<'p, str>> {
        self.each().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

pub fn append(text: &mut String, more: &str) -> Result<()> {
    if text.len() + more.len() > LONGEST_TEXT {
        return Err(format!("one of its cells is too long: the limit is {} MB", LONGEST_TEXT >> 20));
    }
    text.push_str(more);
    Ok(())
}

impl Package<'_> {
    pub fn walk(&mut self, name: &str, mut take: impl FnMut(Part) -> Result<()>) -> Result<()> {
        let too_large =
            || format!("it unpacks to too much: the limit is {} MB for a pack's workbooks", limits::UNPACKED >> 20);
        let at = self.parts.get(&part_name(name)).ok_or_else(|| damaged(format!("it has no {name}")))?;
        let file = self.archive.by_index(*at).map_err(|why| match why {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => LOCKED.into(),
            _ => damaged(format!("{name}: {why}")),
        })?;
        // The size that a file declares may be a lie, so no more than that is unpacked.
        let size = file.size();
        self.unpacked_left = self.unpacked_left.checked_sub(size).ok_or_else(too_large)?;
        let mut reader = quick_xml::Reader::from_reader(BufReader::with_capacity(1 << 16, file.take(size + 1)));
        let (mut buffer, mut depth) = (Vec::new(), 0usize);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(_) if depth == DEEPEST => return Err(damaged("it is nested too deeply")),
                Event::Start(tag) => {
                    depth += 1;
                    take(Part::Open(tag.local_name().into_inner(), Attributes(&tag)))?;
                }
                Event::Empty(tag) => {
                    take(Part::Open(tag.local_name().into_inner(), Attributes(&tag)))?;
                    take(Part::Close(tag.local_name().into_inner()))?;
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    take(Part::Close(tag.local_name().into_inner()))?;
                }
                Event::Text(text) => take(Part::Text(&text))?,
                Event::CData(text) => take(Part::Text(&text))?,
                Event::GeneralRef(name) => match (name.resolve_char_ref().map_err(damaged)?, resolve_xml_entity(&name))
                {
                    (Some(letter), _) => take(Part::Text(letter.encode_utf8(&mut [0; 4])))?,
                    (_, known) => take(Part::Text(known.ok_or_else(|| damaged("it has an unknown entity"))?))?,
                },
                Event::Eof if depth == 0 && reader.buffer_position() <= size => return Ok(()),
                Event::Eof => return Err(damaged(format!("{name} does not end where it should"))),
                _ => {}
            }
        }
    }
}
