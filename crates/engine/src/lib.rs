//! Search and the classic player for Lines of Action.
