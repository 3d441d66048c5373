/// Why a [`Sink`] could not store something.
pub type SinkError = Box<dyn std::error::Error + Send + Sync>;

/// Where a job's results go, in order.
pub trait Sink<T> {
    /// How many results it holds, those of earlier runs included. The job goes on from this index.
    fn stored(&self) -> u64;
    /// Takes the next result.
    fn push(&mut self, item: T) -> Result<(), SinkError>;
    /// Makes everything pushed so far outlast the process.
    fn flush(&mut self) -> Result<(), SinkError>;
}

impl<T> Sink<T> for Vec<T> {
    fn stored(&self) -> u64 {
        self.len() as u64
    }

    fn push(&mut self, item: T) -> Result<(), SinkError> {
        Vec::push(self, item);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), SinkError> {
        Ok(())
    }
}
