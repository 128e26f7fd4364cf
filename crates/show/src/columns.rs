//! A flat row out of whatever has a JSON form, so that CSV and SQLite give just what JSON does.
//!
//! The JSON is never built: a serializer walks the item, and keeps only the values that are some column's.

use serde::ser::{self, Impossible, Serialize};
use serde_json::{Error, Value};

type Result<T = ()> = std::result::Result<T, Error>;

pub(crate) struct Columns {
    root: Path,
    count: usize,
}

/// A place in the JSON, and the places within it that lead to a column.
#[derive(Default)]
struct Path {
    name: String,
    /// Its name as a place in a list.
    index: Option<usize>,
    columns: Vec<usize>,
    within: Vec<Path>,
}

impl Columns {
    /// Each column is a JSON pointer, such as `/evidence/0/quote`.
    pub(crate) fn new(pointers: &[String]) -> Columns {
        let mut root = Path::default();
        for (column, pointer) in pointers.iter().enumerate() {
            let path = pointer.split('/').skip(1).fold(&mut root, Path::step);
            path.columns.push(column);
        }
        Columns {
            root,
            count: pointers.len(),
        }
    }

    /// A value for each column, and null where the item has none.
    pub(crate) fn cells(&self, item: &impl Serialize) -> Result<Vec<Value>> {
        let mut cells: Vec<Value> = (0..self.count).map(|_| Value::Null).collect();
        self.root.pick(item, &mut cells).map(|()| cells)
    }
}

impl Path {
    fn step(&mut self, name: &str) -> &mut Path {
        let known = self.within.iter().position(|path| path.name == name);
        let place = known.unwrap_or_else(|| {
            self.within.push(Path {
                name: name.into(),
                index: name.parse().ok(),
                ..Path::default()
            });
            self.within.len() - 1
        });
        &mut self.within[place]
    }

    fn named(&self, name: &str) -> Option<&Path> {
        self.within.iter().find(|path| path.name == name)
    }

    fn pick<T: Serialize + ?Sized>(&self, value: &T, cells: &mut [Value]) -> Result {
        for &column in &self.columns {
            cells[column] = value.serialize(serde_json::value::Serializer)?;
        }
        if self.within.is_empty() {
            return Ok(());
        }
        value.serialize(Picker {
            path: self,
            cells,
            index: 0,
            keyed: None,
        })
    }
}

/// Looks inside an object or a list.
struct Picker<'p> {
    path: &'p Path,
    cells: &'p mut [Value],
    /// Of a list's next item.
    index: usize,
    /// Where a map's last key leads.
    keyed: Option<&'p Path>,
}

/// Values that have nothing inside them.
macro_rules! pass_over {
    ($($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Result { Ok(()) })*
    };
}

/// Shapes that no answer has.
macro_rules! refuse {
    ($($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Result<Impossible<(), Error>> {
            Err(ser::Error::custom("this shape of value has no columns"))
        })*
    };
}

impl ser::Serializer for Picker<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    pass_over! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_f32(f32) serialize_f64(f64) serialize_bool(bool)
        serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(&str) serialize_unit_variant(&str, u32, &str)
    }

    refuse! {
        serialize_tuple_struct(&str, usize)
        serialize_tuple_variant(&str, u32, &str, usize)
        serialize_struct_variant(&str, u32, &str, usize)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        mut self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        ser::SerializeStruct::serialize_field(&mut self, variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self> {
        Ok(self)
    }
}

impl ser::SerializeSeq for Picker<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let path = (self.path.within.iter()).find(|path| path.index == Some(self.index));
        self.index += 1;
        path.map_or(Ok(()), |path| path.pick(value, self.cells))
    }

    pass_over!(end());
}

impl ser::SerializeTuple for Picker<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        ser::SerializeSeq::serialize_element(self, value)
    }

    pass_over!(end());
}

impl ser::SerializeStruct for Picker<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result {
        (self.path.named(name)).map_or(Ok(()), |path| path.pick(value, self.cells))
    }

    pass_over!(end());
}

impl ser::SerializeMap for Picker<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        let key = key.serialize(serde_json::value::Serializer)?;
        self.keyed = key.as_str().and_then(|name| self.path.named(name));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        (self.keyed).map_or(Ok(()), |path| path.pick(value, self.cells))
    }

    pass_over!(end());
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(serde::Serialize)]
    struct Tie {
        score: Option<[u8; 2]>,
        shootout: Option<[u8; 2]>,
        legs: Vec<Value>,
    }

    #[test]
    fn each_cell_is_what_its_pointer_finds_in_the_json() {
        let tie = Tie {
            score: Some([3, 1]),
            shootout: None,
            legs: vec![json!({"venue": "The Weir"}), json!({"venue": "Mill Lane"})],
        };
        let pointers =
            "/legs/1/venue /score /score/1 /score/1 /score/2 /shootout/0 /legs/0/venue/0 /referee";
        let pointers: Vec<String> = pointers.split(' ').map(String::from).collect();
        assert_eq!(
            json!(Columns::new(&pointers).cells(&tie).unwrap()),
            json!(["Mill Lane", [3, 1], 1, 1, null, null, null, null])
        );
    }
}
