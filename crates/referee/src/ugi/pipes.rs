//! An engine's stdin and stdout, read and written without ever blocking for longer than asked.
//!
//! Both versions fail with `WouldBlock` when the time is up.

pub(super) use platform::Pipes;

#[cfg(unix)]
mod platform {
    use std::{
        io::{self, ErrorKind, Read, Write},
        os::fd::AsRawFd,
        process::{ChildStdin, ChildStdout},
        time::Duration,
    };

    /// Waits on the calling thread: passing lines through another would add a context switch to every move.
    pub struct Pipes {
        input: ChildStdin,
        output: ChildStdout,
    }

    impl Pipes {
        pub fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
            // SAFETY: the descriptor is open while `input` lives, and F_SETFL takes one integer.
            if unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(Self { input, output })
        }

        pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
            wait(&self.output, libc::POLLIN, timeout)?;
            self.output.read(buffer)
        }

        pub fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<usize> {
            self.input.write(bytes).or_else(|error| {
                if error.kind() == ErrorKind::WouldBlock {
                    wait(&self.input, libc::POLLOUT, timeout)?;
                }
                Err(error)
            })
        }
    }

    fn wait(pipe: &impl AsRawFd, events: libc::c_short, timeout: Duration) -> io::Result<()> {
        let mut request = libc::pollfd { fd: pipe.as_raw_fd(), events, revents: 0 };
        let milliseconds = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
        // SAFETY: `request` is one valid pollfd, and the count says one.
        match unsafe { libc::poll(&mut request, 1, milliseconds) } {
            0 => Err(ErrorKind::WouldBlock.into()),
            1.. => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::{
        collections::VecDeque,
        io::{self, BufRead, BufReader, ErrorKind, Read, Write},
        process::{ChildStdin, ChildStdout},
        sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
        thread,
        time::Duration,
    };

    /// Anonymous pipes cannot be polled here, so a thread serves each.
    pub struct Pipes {
        input: Sender<Vec<u8>>,
        output: Receiver<Vec<u8>>,
        unread: VecDeque<u8>,
    }

    impl Pipes {
        pub fn new(mut stdin: ChildStdin, stdout: ChildStdout) -> io::Result<Self> {
            let (input, to_write) = mpsc::channel::<Vec<u8>>();
            thread::Builder::new().spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)))?;
            let (was_read, output) = mpsc::sync_channel(1);
            thread::Builder::new().spawn(move || {
                let mut stdout = BufReader::new(stdout);
                while let Ok(bytes @ [_, ..]) = stdout.fill_buf() {
                    let count = bytes.len();
                    if was_read.send(bytes.to_vec()).is_err() {
                        break;
                    }
                    stdout.consume(count);
                }
            })?;
            Ok(Self { input, output, unread: VecDeque::new() })
        }

        pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
            if self.unread.is_empty() {
                match self.output.recv_timeout(timeout) {
                    Ok(bytes) => self.unread = bytes.into(),
                    Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::WouldBlock.into()),
                    Err(RecvTimeoutError::Disconnected) => return Ok(0),
                }
            }
            self.unread.read(buffer)
        }

        pub fn write(&mut self, bytes: &[u8], _timeout: Duration) -> io::Result<usize> {
            self.input.send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| ErrorKind::BrokenPipe.into())
        }
    }
}
