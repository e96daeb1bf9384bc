//! Changes to a stored value that leave it well formed, and so get past the decoder.

use rmpv::Value;

/// Applies `changes` to MessagePack. A change is five bytes: which value, how, and a 16-bit number.
pub fn alter(mut stored: &[u8], changes: &[u8]) -> Vec<u8> {
    let mut root = rmpv::decode::read_value(&mut stored).expect("the value was just encoded");
    for &[place_low, place_high, how, low, high] in changes.as_chunks().0.iter().take(16) {
        let place = usize::from(u16::from_le_bytes([place_low, place_high])) % count(&mut root);
        change(nth(&mut root, place), how, u16::from_le_bytes([low, high]));
    }
    let mut altered = Vec::new();
    rmpv::encode::write_value(&mut altered, &root).expect("a vector takes any write");
    altered
}

fn children(value: &mut Value) -> Vec<&mut Value> {
    match value {
        // The first few stand for a long array, so that it does not draw all the changes.
        Value::Array(items) => items.iter_mut().take(4).collect(),
        Value::Map(fields) => fields.iter_mut().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    }
}

fn count(value: &mut Value) -> usize {
    1 + children(value).into_iter().map(count).sum::<usize>()
}

fn nth(value: &mut Value, place: usize) -> &mut Value {
    let Some(mut place) = place.checked_sub(1) else { return value };
    for child in children(value) {
        match place.checked_sub(count(child)) {
            Some(rest) => place = rest,
            None => return nth(child, place),
        }
    }
    unreachable!("the place is below the count")
}

fn change(value: &mut Value, how: u8, number: u16) {
    let index = usize::from(number);
    match (value, how) {
        (value, 0) => *value = Value::Nil,
        (Value::Boolean(truth), _) => *truth = !*truth,
        (Value::Binary(bytes), 1..64) => bytes.resize(index, how),
        (Value::Binary(bytes), _) => bytes.iter_mut().skip(index).take(1).for_each(|b| *b = how),
        (Value::Array(items), _) => {
            let last = items.last().cloned().unwrap_or(how.into());
            items.resize(index % 300, last);
        }
        (Value::Map(fields), _) => fields.truncate(index % 32),
        (value, 1..128) => *value = (number >> (how % 2 * 8)).into(),
        // Just below the largest number of each width.
        (value, _) => *value = (u64::MAX >> (how % 8 * 8)).saturating_sub(number.into()).into(),
    }
}
