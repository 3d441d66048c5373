//! Game files and tables, read and written.
