//! Why a call on the system failed.

/// A failure that the guest is told about. Each has its number in Seventh Edition Unix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum Errno {
    /// Not a failure: nothing was done, and the call is to be made again after [`super::Pause::Blocked`].
    #[error("the call has to wait")]
    WouldBlock = 0,
    #[error("not permitted")]
    NotPermitted = 1,
    #[error("no such file")]
    NotFound = 2,
    #[error("no such process")]
    NoProcess = 3,
    #[error("interrupted")]
    Interrupted = 4,
    #[error("too many arguments")]
    TooManyArguments = 7,
    #[error("not a program")]
    NotAProgram = 8,
    #[error("the file is not open for that")]
    BadDescriptor = 9,
    #[error("no child process")]
    NoChild = 10,
    #[error("too many processes")]
    TooManyProcesses = 11,
    #[error("out of memory")]
    OutOfMemory = 12,
    #[error("access denied")]
    Denied = 13,
    #[error("bad address")]
    BadAddress = 14,
    #[error("the file exists")]
    Exists = 17,
    #[error("not a folder")]
    NotAFolder = 20,
    #[error("it is a folder")]
    IsAFolder = 21,
    #[error("invalid argument")]
    Invalid = 22,
    #[error("too many open files")]
    TooManyOpen = 24,
    #[error("not a terminal")]
    NotATerminal = 25,
    #[error("no space left for files")]
    NoSpace = 28,
    #[error("cannot seek on a pipe")]
    CannotSeek = 29,
    #[error("too many links")]
    TooManyLinks = 31,
    #[error("nothing reads the pipe")]
    BrokenPipe = 32,
}
