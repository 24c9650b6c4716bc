//! JSON values that borrow from the payload and, as in Go, read `null` as empty.

mod fault;
mod fields;
mod scalar;

use std::{borrow::Cow, collections::BTreeMap, fmt, marker::PhantomData, ops::Deref};

pub use fault::{Fault, read_or_locate};
pub use fields::{Fields, value_at};
pub use scalar::Scalar;
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, SeqAccess, Unexpected, Visitor},
};
use serde_json::value::RawValue;

/// A string that is copied only if it holds an escape.
#[derive(Default)]
pub struct Text<'a>(pub Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor::<false>)
    }
}

/// For `deserialize_with`: a number or a boolean is not refused, and is read as a zero.
pub fn lenient_text<'de: 'a, 'a, D: Deserializer<'de>>(text: D) -> Result<Text<'a>, D::Error> {
    text.deserialize_any(TextVisitor::<true>)
}

struct TextVisitor<const IS_LENIENT: bool>;

impl<const IS_LENIENT: bool> TextVisitor<IS_LENIENT> {
    fn other<'de, E: Error>(self, found: Unexpected) -> Result<Text<'de>, E> {
        if IS_LENIENT { Ok(Text("0".into())) } else { Err(E::invalid_type(found, &self)) }
    }
}

impl<'de, const IS_LENIENT: bool> Visitor<'de> for TextVisitor<IS_LENIENT> {
    type Value = Text<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Text<'de>, E> {
        Ok(Text(text.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Text<'de>, E> {
        Ok(Text(text.to_owned().into()))
    }

    fn visit_unit<E: Error>(self) -> Result<Text<'de>, E> {
        Ok(Text::default())
    }

    fn visit_bool<E: Error>(self, boolean: bool) -> Result<Text<'de>, E> {
        self.other(Unexpected::Bool(boolean))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Text<'de>, E> {
        self.other(Unexpected::Signed(number))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Text<'de>, E> {
        self.other(Unexpected::Unsigned(number))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Text<'de>, E> {
        self.other(Unexpected::Float(number))
    }
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

#[derive(Default)]
pub struct List<T>(Vec<T>);

impl<T> List<T> {
    pub fn into_vec(self) -> Vec<T> {
        self.0
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ListVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ListVisitor<T> {
            type Value = List<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a sequence")
            }

            fn visit_none<E: Error>(self) -> Result<List<T>, E> {
                Ok(List::default())
            }

            fn visit_some<D: Deserializer<'de>>(self, list: D) -> Result<List<T>, D::Error> {
                list.deserialize_seq(self)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<List<T>, A::Error> {
                let mut entries = Vec::new();
                while let Some(entry) = list.next_element::<Option<T>>()? {
                    entries.push(entry.unwrap_or_default());
                }
                Ok(List(entries))
            }
        }

        deserializer.deserialize_option(ListVisitor(PhantomData))
    }
}

/// A value that is read only if a check asks for it. One of the wrong shape counts as absent.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Lazy<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Lazy<'a> {
    pub fn read<T: Deserialize<'a>>(self) -> Option<T> {
        read(self.0?).ok()
    }

    pub fn is_set(self) -> bool {
        self.0.is_some()
    }

    pub fn is_true(self) -> bool {
        self.json() == "true"
    }

    pub fn number(self) -> Option<i64> {
        self.json().parse().ok()
    }

    pub fn members(self) -> Members<'a> {
        self.read().unwrap_or_default()
    }

    /// Empty if it is absent.
    pub fn json(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }
}

/// The members of an object in their order, repeats included.
pub struct Pairs<Key, Value>(pub Vec<(Key, Value)>);

/// With their values unread.
pub type Members<'a, Key = Text<'a>> = Pairs<Key, &'a RawValue>;

impl<Key, Value> Default for Pairs<Key, Value> {
    fn default() -> Self {
        Pairs(Vec::new())
    }
}

impl<'a> Members<'a> {
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|(name, _)| &**name == key).map(|(_, value)| *value)
    }

    /// The value of a label or annotation.
    pub fn text(&self, key: &str) -> Option<Text<'a>> {
        read(self.get(key)?).ok()
    }

    pub fn lazy(&self, key: &str) -> Lazy<'a> {
        Lazy(self.get(key).filter(|value| value.get() != "null"))
    }

    /// The members whose values are text.
    pub fn to_map(&self) -> BTreeMap<String, String> {
        let texts = self.0.iter().filter_map(|(key, value)| Some((key, read::<Text>(value).ok()?)));
        texts.map(|(key, text)| (key.to_string(), text.to_string())).collect()
    }
}

impl<'de, Key: Deserialize<'de>, Value: Deserialize<'de>> Deserialize<'de> for Pairs<Key, Value> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PairsVisitor<Key, Value>(PhantomData<(Key, Value)>);

        impl<'de, Key: Deserialize<'de>, Value: Deserialize<'de>> Visitor<'de>
            for PairsVisitor<Key, Value>
        {
            type Value = Pairs<Key, Value>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a map")
            }

            fn visit_none<E: Error>(self) -> Result<Self::Value, E> {
                Ok(Pairs::default())
            }

            fn visit_some<D: Deserializer<'de>>(self, map: D) -> Result<Self::Value, D::Error> {
                map.deserialize_map(self)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::new();
                while let Some(member) = map.next_entry()? {
                    members.push(member);
                }
                Ok(Pairs(members))
            }
        }

        deserializer.deserialize_option(PairsVisitor(PhantomData))
    }
}

pub fn read<'a, T: Deserialize<'a>>(value: &'a RawValue) -> serde_json::Result<T> {
    serde_json::from_str(value.get())
}

/// For `deserialize_with`.
pub fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
