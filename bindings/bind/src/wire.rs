//! Messages: a 4-byte little-endian length, then a BSON document.

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bson::{Document, RawBsonRef, RawDocument, doc};
use serde_json::{Map, Number, Value};

/// Room for a step with the most events that one may have.
const MAX_MESSAGE_BYTES: u64 = 16 << 20;
/// The protocol's deepest value is at 4.
const MAX_DEPTH: usize = 16;
/// How much of a message that is too long is searched for its ID.
const HEAD_BYTES: u64 = 1024;
/// The type and name of a string field called ID.
const ID_FIELD: &[u8] = b"\x02ID\0";

pub(crate) struct Message {
    /// Empty if it has none.
    pub(crate) id: String,
    /// Its other fields.
    pub(crate) call: Result<Map<String, Value>>,
    /// How many of its bytes are still to be skipped.
    pub(crate) unread: u64,
}

/// `None` once the input has closed.
pub(crate) fn receive(input: &mut impl BufRead) -> Result<Option<Message>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut length = [0; 4];
    input.read_exact(&mut length).context("the input ended inside a message")?;
    let length = u64::from(u32::from_le_bytes(length));
    let mut bytes = vec![0; if length > MAX_MESSAGE_BYTES { HEAD_BYTES } else { length } as usize];
    input.read_exact(&mut bytes).context("the input ended inside a message")?;
    let unread = length - bytes.len() as u64;
    let mut call = match unread {
        0 => RawDocument::from_bytes(&bytes).map_err(Into::into).and_then(|document| to_json(document, 0)),
        _ => Err(anyhow!("a message of {length} bytes is over the limit of {} MiB", MAX_MESSAGE_BYTES >> 20)),
    };
    let id = match call.as_mut().map(|fields| fields.remove("ID")) {
        Ok(Some(Value::String(id))) => id,
        Ok(_) => {
            call = Err(anyhow!("a call needs an ID that is a string"));
            String::new()
        }
        Err(_) => id_in(&bytes).unwrap_or_default(),
    };
    Ok(Some(Message { id, call, unread }))
}

pub(crate) fn skip(input: &mut impl Read, count: u64) -> Result<()> {
    ensure!(io::copy(&mut input.take(count), &mut io::sink())? == count, "the input ended inside a message");
    Ok(())
}

/// A client waits for ever unless even a message that we cannot read is answered under its ID.
fn id_in(bytes: &[u8]) -> Option<String> {
    let start = bytes.windows(ID_FIELD.len()).position(|window| window == ID_FIELD)? + ID_FIELD.len();
    let (length, rest) = bytes[start..].split_first_chunk()?;
    let text = rest.get(..(u32::from_le_bytes(*length) as usize).checked_sub(1)?)?;
    String::from_utf8(text.to_vec()).ok()
}

/// The `bson` crate's own conversions recurse without a limit.
fn to_json(document: &RawDocument, depth: usize) -> Result<Map<String, Value>> {
    let fields = document.iter().map(|field| {
        let (name, value) = field?;
        Ok((name.to_string(), value_to_json(name.as_str(), value, depth + 1)?))
    });
    fields.collect()
}

fn value_to_json(name: &str, value: RawBsonRef, depth: usize) -> Result<Value> {
    ensure!(depth <= MAX_DEPTH, "a message is nested over the limit of {MAX_DEPTH} levels");
    let number = |number: f64| Number::from_f64(number).map(Value::from).with_context(|| format!("{name} is {number}"));
    Ok(match value {
        RawBsonRef::Null | RawBsonRef::Undefined => Value::Null,
        RawBsonRef::Boolean(flag) => flag.into(),
        RawBsonRef::Int32(whole) => whole.into(),
        RawBsonRef::Int64(whole) => whole.into(),
        RawBsonRef::Double(double) => number(double)?,
        RawBsonRef::Decimal128(decimal) => number(decimal.to_string().parse()?)?,
        RawBsonRef::String(text) => text.into(),
        // Python 2 sends its strings so.
        RawBsonRef::Binary(binary) => String::from_utf8_lossy(binary.bytes).into(),
        RawBsonRef::Document(document) => to_json(document, depth)?.into(),
        RawBsonRef::Array(items) => {
            items.into_iter().map(|item| value_to_json(name, item?, depth + 1)).collect::<Result<_>>()?
        }
        other => bail!("{name} is a {:?}, which the protocol does not use", other.element_type()),
    })
}

pub(crate) fn reply(id: &str, outcome: Result<Document>) {
    let mut reply = outcome.unwrap_or_else(|error| doc! { "Error": format!("{error:#}") });
    reply.insert("ID", id);
    let bytes = reply.to_vec().expect("its keys are ours");
    let mut output = io::stdout().lock();
    let sent = [&(bytes.len() as u32).to_le_bytes(), &bytes[..]].iter().try_for_each(|part| output.write_all(part));
    if sent.and_then(|()| output.flush()).is_err() {
        // The client has gone, and browsers end with us.
        std::process::exit(1);
    }
}
