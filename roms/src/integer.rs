//! Integer BASIC's addresses. It lies in the language card, where DOS's System Master puts it.

/// The first bytes of its cold start, by which DOS and programs tell it from Applesoft.
pub const SIGNATURE: [u8; 3] = [0x20, 0x00, 0xF0];

/// Its entry points, and the places where its routines go on after a call that may have to wait.
pub mod entry {
    /// Declares addresses, and the test for being one of them.
    macro_rules! entries {
        ($($name:ident = $address:literal $meaning:literal)*) => {
            addresses! { $($name = $address $meaning)* }

            /// Whether an address is one of these.
            #[inline]
            pub fn includes(address: u16) -> bool {
                matches!(address, $($name)|*)
            }
        };
    }

    entries! {
        COLD = 0xE000 "Starts Integer BASIC afresh."
        WARM = 0xE003 "The prompt."
        PROMPTED = 0xE009 "The prompt after its character."
        LIST_NEXT = 0xE048 "LIST after a line."
        LIST = 0xE04B "LIST."
        RESTART = 0xE2B3 "The prompt, on a new line."
        PROMPT = 0xE2B6 "The prompt, where the cursor is."
        NUMBERED = 0xE2D1 "The prompt after AUTO's line number."
        COMMAND_READ = 0xE2D7 "The prompt with its line."
        MESSAGE = 0xE3C3 "Where the output hook returns."
        LINE_READ = 0xE3D3 "Where the monitor returns with a line."
        ERRMESS = 0xE3E0 "Reports error Y."
        ERROR_SHOWN = 0xE3E3 "Says where the program stopped. DOS comes here after its own errors."
        ERROR_ENDED = 0xE3EA "An error after the word ERR."
        MEMFULL = 0xE36B "MEM FULL ERR."
        PRDEC = 0xE51B "Prints the unsigned integer A,X."
        NEW = 0xE5AD "NEW."
        CLR = 0xE5B7 "CLR."
        LOOK_UP = 0xE679 "Leaves the address of the variable named at PX as the first noun."
        VERB_DONE = 0xE6F9 "Where the routine of a token returns."
        OVERFLOW = 0xE77E ">32767 ERR."
        CHAIN = 0xE836 "Runs the program with the variables as they are."
        GOTO = 0xE85E "Goes to the line whose number is in ACC."
        TRACED = 0xE881 "A line after TRACE has printed its number."
        STATEMENT = 0xE883 "Runs the statement after PX."
        LINE_DONE = 0xE886 "Goes on with the line after PR."
        NEXT_TEST = 0xE8F9 "NEXT after it has changed its variable."
        INPUT_ASK = 0xEBAA "INPUT asking for numbers."
        INPUT_ASKED = 0xEBAF "INPUT after its question mark."
        INPUT_READ = 0xEBB7 "INPUT with a line of numbers."
        RANGE = 0xEE68 "RANGE ERR."
        PEEK = 0xEEF6 "PEEK, about to read its address."
        STRING_READ = 0xEFB9 "INPUT with a string."
        RUN = 0xEFEC "RUN."
        INITIALIZE = 0xF000 "Sets LOMEM and HIMEM, and erases the program."
        TRACE = 0xF171 "TRACE."
        NOTRACE = 0xF176 "NOTRACE."
        CON = 0xF30A "CON."
    }
}

/// Where it keeps its state.
pub mod zp {
    addresses! {
        LOMEM = 0x4A "The start of the variables."
        HIMEM = 0x4C "The end of the program."
        NOUN_LOW = 0x50 "The low bytes of the operands, which are called nouns."
        NOUN_PAGE = 0x78 "The pages of the operands that are addresses, or 0 for a number."
        NOUN_HIGH = 0xA0 "The high bytes of the operands that are numbers."
        TRACING = 0xA0 "Bit 7 is set while TRACE is on."
        TXTNDX = 0xC8 "Where INPUT's next number is in the buffer; also PLOT's column."
        PP = 0xCA "The start of the program."
        PV = 0xCC "The end of the variables."
        ACC = 0xCE "The last number taken from the operands."
        CRFLAG = 0xD5 "Bit 7 is set while the statement owes a new line."
        XSAVE = 0xD8 "The index of the newest operand."
        RUNFLAG = 0xD9 "Bit 7 is set while a program runs."
        PR = 0xDC "The start of the line being run."
        PN = 0xDE "Where CON goes on."
        PX = 0xE0 "The byte of the program last read."
        P1 = 0xE2 "The first line that LIST or DEL has yet to take."
        P3 = 0xE6 "The end of the lines that LIST or DEL takes."
        AUTOINC = 0xF4 "AUTO's step."
        AUTOLN = 0xF6 "AUTO's next line number."
        AUTOFLAG = 0xF8 "Bit 7 is set while AUTO is on."
        FORNDX = 0xFB "The number of open loops."
        GOSUBNDX = 0xFC "The number of subroutines that have not returned."
        GOSUBS = 0x0100 "PX and PR of each GOSUB: four rows of 16 bytes, low before high."
        LOOPS = 0x0140 "The variable, step, PR, PX and limit of each FOR, laid out alike."
    }
}

/// The routines that share the card with it. Where a disk has loaded its own, those run instead.
pub mod aid {
    addresses! {
        INIT = 0xD000 "Shows hi-res page 1, and clears it."
        CLEAR = 0xD00E "Clears the hi-res page."
        BKGND_A = 0xD010 "Fills the hi-res page with the colour byte in A."
        HPOSN = 0xD02E "Moves the hi-res cursor to Y,X across and A down."
        HPLOT = 0xD07A "Plots the point there."
        HLIN = 0xD164 "Draws a line to X,A across and Y down."
        FIND = 0xD1FC "Works out the hi-res cursor's coordinates."
        POSN = 0xD2F9 "Moves the hi-res cursor to the first two variables."
        PLOT = 0xD30E "Plots the point there, in the third's colour."
        LINE = 0xD314 "Draws a line to there."
        BKGND = 0xD331 "Fills the hi-res page with that colour."
        DRAW = 0xD337 "Draws a shape there: the next variables are its number, rotation and scale."
        DRAW1 = 0xD33A "Draws a shape where the last one ended."
        MUSIC = 0xD717 "Plays a note."
        SWEET16 = 0xF689 "Runs the 16-bit code that follows the call."
        SWEET16_NEXT = 0xF692 "SWEET16 before an instruction."

        TIMBRE = 0x02FD "The note's timbre: 2, 8, 16, 32 or 64. Its length and its pitch follow."
        HIRES_STATE = 0x0320 "What Applesoft keeps from $E0 on: the cursor, colour, page, scale and shapes."
    }
}
