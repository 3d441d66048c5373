//! Storing a value as the text that people write for it.

/// Gives a type with `FromStr` and `Display` what `#[serde(try_from = "String", into = "String")]` needs.
#[macro_export]
macro_rules! stored_as_text {
    ($Type:ty) => {
        impl TryFrom<String> for $Type {
            type Error = <Self as std::str::FromStr>::Err;

            fn try_from(text: String) -> Result<Self, Self::Error> {
                text.parse()
            }
        }

        impl From<$Type> for String {
            fn from(value: $Type) -> Self {
                value.to_string()
            }
        }
    };
}
