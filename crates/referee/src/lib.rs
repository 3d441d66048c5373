//! Players, the UGI protocol, openings and the game loop.
