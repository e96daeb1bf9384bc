//! A picture of the display, in terms that every front end can draw.

/// The display at one moment: 24 rows of text, perhaps under graphics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    /// 40 or 80.
    pub columns: usize,
    /// The text, row after row.
    pub cells: Vec<Cell>,
    /// The cursor's row and column, while a key is awaited.
    pub cursor: Option<(usize, usize)>,
    /// The graphics page, if one is shown.
    pub graphics: Option<Graphics>,
    /// Whether the last four rows of text show below the graphics.
    pub mixed: bool,
}

impl Screen {
    /// The rows of text on every screen.
    pub const ROWS: usize = 24;

    /// The rows of text, top first.
    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(self.columns)
    }

    /// The text as 24 lines, without trailing spaces.
    pub fn text(&self) -> String {
        let line = |row: &[Cell]| {
            let characters: String = row.iter().map(|cell| char::from(cell.character)).collect();
            characters.trim_end().to_owned() + "\n"
        };
        self.rows().map(line).collect()
    }
}

/// One place on the text display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Printable ASCII, 32 to 126.
    pub character: u8,
    /// How it is lit.
    pub style: Style,
}

impl Cell {
    /// The nearest thing to it in Unicode, one column wide.
    pub fn symbol(self) -> char {
        const MOUSE_TEXT: &str = "●○↖⧗✓✓↲≡←…↓↑▔↵█⇤⇥⇩⇧─└→▒▒⊏⊐▕◆═╬⊡▏";
        let picture = MOUSE_TEXT.chars().nth(usize::from(self.character % 32));
        picture.filter(|_| self.style == Style::MouseText).unwrap_or(self.character.into())
    }
}

/// How a character is lit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Light on dark.
    Normal,
    /// Dark on light.
    Inverse,
    /// Each in turn.
    Flashing,
    /// As the MouseText picture that has the character's code.
    MouseText,
}

/// A graphics page, with its rows in the order seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Graphics {
    /// 48 rows of 40 colour numbers, 0 to 15.
    LoRes(Vec<u8>),
    /// 192 rows of 40 bytes: seven dots each, lowest bit leftmost, and bit 7 choosing the palette.
    HiRes(Vec<u8>),
    /// 48 rows of 80 colour numbers.
    DoubleLoRes(Vec<u8>),
    /// 192 rows of 80 bytes: seven half-dots each, lowest bit leftmost.
    DoubleHiRes(Vec<u8>),
}
