//! The search's constants. Players' keys, UGI options and `loa tune` all read this one table.

use std::ops::RangeInclusive;

use loa_eval::Weights;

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
    #[error("{name} must be from {} to {}, not {value}", range.start(), range.end())]
    Range {
        /// The parameter.
        name: String,
        /// The values that it allows.
        range: RangeInclusive<i32>,
        /// The value refused.
        value: i32,
    },
}

/// Each line gives a parameter's value for weights without a policy and for a net with one. It has `None` where that
/// kind of search lacks the rule.
macro_rules! params {
    ($($name:ident = $plain:tt, $guided:tt in $min:literal..=$max:literal: $about:literal;)*) => {
        /// The value of each of the search's constants.
        #[derive(Clone, Copy, Debug)]
        pub(super) struct ParamValues {
            $(pub $name: i32,)*
        }

        /// The constants that have been changed. The others take the values that were tuned for the kind of weights.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Params {
            $($name: Option<i32>,)*
        }

        impl Params {
            fn defaults(has_policy: bool) -> Self {
                if has_policy { Self { $($name: $guided.into(),)* } } else { Self { $($name: $plain.into(),)* } }
            }

            /// The parameters that a search with these weights has.
            pub fn of(weights: &Weights) -> impl Iterator<Item = Param> + use<> {
                let defaults = Self::defaults(weights.has_policy());
                let all = [$((defaults.$name, stringify!($name), $min, $max, $about)),*];
                all.into_iter()
                    .filter_map(|(default, name, min, max, about)| Some(Param { name, default: default?, min, max, about }))
            }

            /// Whether `name` is a parameter of a rule that the policy of these weights makes needless.
            pub fn is_replaced_by_policy(name: &str, weights: &Weights) -> bool {
                let guided = Self::defaults(true);
                weights.has_policy() && [$((stringify!($name), guided.$name)),*].contains(&(name, None))
            }

            /// The value of `param`: the one that was set, or else its default.
            pub fn get(&self, param: &Param) -> i32 {
                match param.name {
                    $(stringify!($name) => self.$name.unwrap_or(param.default),)*
                    _ => param.default,
                }
            }

            /// Changes one parameter.
            pub fn set(&mut self, name: &str, value: i32) -> Result<(), ParamError> {
                let (slot, range) = match name {
                    $(stringify!($name) => (&mut self.$name, $min..=$max),)*
                    _ => return Err(ParamError::Unknown(loa_wording::excerpt(name))),
                };
                if !range.contains(&value) {
                    return Err(ParamError::Range { name: name.into(), range, value });
                }
                *slot = Some(value);
                Ok(())
            }

            pub(super) fn values(&self, has_policy: bool) -> ParamValues {
                let defaults = Self::defaults(has_policy);
                ParamValues { $($name: self.$name.or(defaults.$name).unwrap_or_default(),)* }
            }
        }
    };
}

params! {
    aspiration_depth = 5, 5 in 2..=12: "the first iteration to start from an aspiration window";
    aspiration_window = 30, 53 in 10..=300: "half the width of that window";
    futility_depth = 5, 9 in 0..=12: "the greatest depth for reverse futility pruning, which skips a node far above beta";
    futility_base = 33, 66 in -100..=200: "how far above beta that is";
    futility_margin = 73, 68 in 0..=300: "and how much further for each ply";
    futility_improving = 30, 21 in 0..=150: "and how much less if the mover's score has risen";
    null_depth = 5, 6 in 1..=12: "the least depth at which a null move is tried";
    null_reduction = 3, 4 in 1..=8: "the plies that the search after a null move loses";
    null_margin = 53, 109 in -100..=300: "how far above beta a node must be to try a null move";
    unhashed_depth = 4, 4 in 2..=12: "the least depth at which a node loses a ply if the transposition table has no move";
    late_base = 8, 4 in 0..=24: "how many moves every node searches before late move pruning";
    late_growth = 10, 9 in 0..=96: "and how many more, in sixteenths of the depth squared";
    late_improving = 3, 3 in 0..=8: "how many more moves are searched if the mover's score has risen";
    hopeless_base = 99, None in -100..=600: "how far below alpha a move's expected score must be for futility pruning";
    hopeless_margin = 119, None in 0..=400: "and how much further for each ply";
    reduction_base = 42, 3 in 0..=200: "the least late move reduction, in hundredths of a ply";
    reduction_growth = 68, 79 in 0..=120: "and how much more, times ln(depth) times ln(moves tried)";
    reduction_pv = 90, 50 in 0..=250: "how much less on the principal variation";
    reduction_cut = 30, 14 in 0..=250: "how much more where a cutoff is expected";
    reduction_capture = 38, 12 in -100..=250: "how much less for a capture";
    reduction_history = 68, 121 in 0..=300: "how much less for a move with the best history";
    reduction_improving = 61, 126 in -100..=200: "how much less if the mover's score has risen";
    reduction_deficit = 56, 86 in -50..=300: "how much more for each 400 by which the move is expected to fall short of alpha";
    surprise_margin = 176, 62 in -200..=800: "how far a reduced move's static score must beat alpha to win a ply back";
    razor_margin = 244, 172 in 20..=600: "how far below alpha, for each ply, a node must be to lose a ply";
    history_bonus = 333, 427 in 20..=800: "what a cutoff adds to a move's history, for each ply";
    history_malus = 240, 388 in 0..=800: "what it takes from the moves tried before";
    gain_weight = 49, 48 in 0..=160: "what a point of expected gain counts for in move order";
    gain_rate = 44, 44 in 4..=120: "how quickly expected gains are relearnt, in 256ths";
    capture_bonus = 5082, 2961 in -8000..=24000: "what a capture counts for in move order";
    killer_bonus = 6557, 5819 in 0..=24000: "what the killer move counts for in move order";
    threat_extension = 1, 1 in 0..=1: "the plies added where the opponent threatens to connect";
    threat_plies = 4, 4 in 0..=12: "for how many plies the quiescence search answers threats";
    capture_plies = 1, 1 in 0..=4: "for how many plies the quiescence search tries captures";
    correction_weight = 33, 6 in 0..=200: "how much of the correction history is added to the static evaluation, in 128ths";
    policy_weight = None, 100 in 0..=250: "what the policy's logit, in 256ths, counts for in move order";
    policy_reduction = None, 25 in 0..=150: "how much more a move is reduced for each logit that it is below the policy's favourite";
    policy_cut_base = None, 747 in 0..=2000: "how far below the favourite, in 256ths of a logit, a node stops trying moves";
    policy_cut_growth = None, 117 in 0..=600: "and how much further for each ply";
    policy_cut_pv = None, 358 in 0..=1000: "and how much further on the principal variation";
    policy_cut_deficit = None, 356 in 0..=1000: "and how much less far for each 400 by which the node is below alpha";
}
