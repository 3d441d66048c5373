//! The search's constants. Players' keys, UGI options and `loa tune` all read this one table.

/// One constant of the search.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its key in a player and its UGI option.
    pub name: &'static str,
    /// Its tuned value.
    pub default: i32,
    /// The least value allowed.
    pub min: i32,
    /// The greatest value allowed.
    pub max: i32,
    /// What it does.
    pub about: &'static str,
}

/// A parameter that could not be set.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ParamError {
    /// There is none of that name.
    #[error("`{0}` is not a search parameter")]
    Unknown(String),
    /// The value is outside its range.
    #[error("{} must be from {} to {}, not {value}", param.name, param.min, param.max)]
    Range {
        /// The parameter.
        param: &'static Param,
        /// The value refused.
        value: i32,
    },
}

macro_rules! params {
    ($($name:ident = $default:literal in $min:literal..=$max:literal: $about:literal;)*) => {
        /// A value for each of the search's constants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $(pub(super) $name: i32,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Params {
            /// Every parameter.
            pub const TABLE: &[Param] =
                &[$(Param { name: stringify!($name), default: $default, min: $min, max: $max, about: $about },)*];

            fn find(&mut self, name: &str) -> Option<(&'static Param, &mut i32)> {
                Self::TABLE.iter().zip([$(&mut self.$name),*]).find(|(param, _)| param.name == name)
            }
        }
    };
}

impl Params {
    /// The value of the parameter of this name.
    pub fn get(&self, name: &str) -> Option<i32> {
        { *self }.find(name).map(|(_, value)| *value)
    }

    /// Changes one parameter.
    pub fn set(&mut self, name: &str, value: i32) -> Result<(), ParamError> {
        let (param, slot) = self.find(name).ok_or_else(|| ParamError::Unknown(loa_rules::excerpt(name)))?;
        if !(param.min..=param.max).contains(&value) {
            return Err(ParamError::Range { param, value });
        }
        *slot = value;
        Ok(())
    }
}

params! {
    aspiration_depth = 5 in 2..=12: "the first iteration to start from a narrow window";
    aspiration_window = 30 in 10..=300: "half the width of that window";
    futility_depth = 5 in 0..=12: "the greatest depth at which a node far above beta is not searched";
    futility_base = 33 in -100..=200: "how far above beta that is";
    futility_margin = 73 in 0..=300: "and how much further for each ply";
    futility_improving = 30 in 0..=150: "and how much less if the mover's score has risen";
    null_depth = 5 in 1..=12: "the least depth at which a pass is tried";
    null_reduction = 3 in 1..=8: "the plies that the search after a pass loses";
    null_margin = 53 in -100..=300: "how far above beta a node must be to try a pass";
    unhashed_depth = 4 in 2..=12: "the least depth that loses a ply for want of a hash move";
    late_base = 8 in 0..=24: "how many moves every node searches";
    late_growth = 10 in 0..=96: "and how many more, in sixteenths of the depth squared";
    late_improving = 3 in 0..=8: "how many more moves are searched if the mover's score has risen";
    hopeless_base = 99 in -100..=600: "how far below alpha a move's expected score must be to skip it";
    hopeless_margin = 119 in 0..=400: "and how much further for each ply";
    reduction_base = 42 in 0..=200: "what every late move loses, in hundredths of a ply";
    reduction_growth = 68 in 0..=120: "and how much more, times ln(depth) times ln(moves tried)";
    reduction_pv = 90 in 0..=250: "how much less on the principal variation";
    reduction_cut = 30 in 0..=250: "how much more where a cut-off is expected";
    reduction_capture = 38 in -100..=250: "how much less for a capture";
    reduction_history = 68 in 0..=300: "how much less for a move with the best history";
    reduction_improving = 61 in -100..=200: "how much less if the mover's score has risen";
    reduction_deficit = 56 in -50..=300: "how much more for each 400 by which the move is expected to fall short of alpha";
    surprise_margin = 176 in -200..=800: "how far a reduced move's static score must beat alpha to win a ply back";
    razor_margin = 244 in 20..=600: "how far below alpha, for each ply, a node must be to lose a ply";
    history_bonus = 333 in 20..=800: "what a cut-off adds to a move's history, for each ply";
    history_malus = 240 in 0..=800: "what it takes from the moves tried before";
    gain_weight = 49 in 0..=160: "what a point of expected gain counts for in move order";
    gain_rate = 44 in 4..=120: "how quickly expected gains are relearnt, in 256ths";
    capture_bonus = 5082 in -8000..=24000: "what a capture counts for in move order";
    killer_bonus = 6557 in 0..=24000: "what the last cut-off at the same ply counts for in move order";
    threat_extension = 1 in 0..=1: "the plies added where the opponent threatens to connect";
    threat_plies = 4 in 0..=12: "how far beyond the depth limit threats are answered";
    capture_plies = 1 in 0..=4: "how far beyond the depth limit captures are tried";
    correction_weight = 33 in 0..=200: "how much of the evaluator's recent error is made up for, in 128ths";
}
