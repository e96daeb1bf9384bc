//! The sixteen colours of the Apple II, and the monitors that show them.

/// A colour by its lo-res number, 0 to 15. The number is also the pattern of four half-dots that makes the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(u8);

#[expect(missing_docs, reason = "a colour's name says it all")]
impl Colour {
    pub const BLACK: Self = Self(0);
    pub const VIOLET: Self = Self(3);
    pub const BLUE: Self = Self(6);
    pub const ORANGE: Self = Self(9);
    pub const GREEN: Self = Self(12);
    pub const WHITE: Self = Self(15);

    /// The colour that the low four bits name.
    pub fn from_number(number: u8) -> Self {
        Self(number & 15)
    }

    /// White or black.
    pub fn lit(lit: bool) -> Self {
        if lit { Self::WHITE } else { Self::BLACK }
    }

    /// What a monochrome monitor shows at half-dot `x` of a row in this colour.
    pub(super) fn stripe(self, x: usize) -> Self {
        Self::lit(self.0 >> (x % 4) & 1 == 1)
    }

    /// Red, green and blue, as an NTSC monitor decodes the pattern.
    pub fn rgb(self) -> [u8; 3] {
        const PALETTE: [[u8; 3]; 16] = [
            [0, 0, 0],       // black
            [227, 30, 96],   // magenta
            [96, 78, 189],   // dark blue
            [255, 68, 253],  // violet
            [0, 163, 96],    // dark green
            [156, 156, 156], // grey
            [20, 207, 253],  // blue
            [208, 195, 255], // light blue
            [96, 114, 3],    // brown
            [255, 106, 60],  // orange
            [156, 156, 156], // the other grey
            [255, 160, 208], // pink
            [20, 245, 60],   // green
            [208, 221, 141], // yellow
            [114, 255, 208], // aqua
            [255, 255, 255], // white
        ];
        PALETTE[usize::from(self.0)]
    }
}

/// The kind of monitor that the machine is plugged into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Monitor {
    /// White text and colour graphics.
    #[default]
    Colour,
    /// Green phosphor.
    Green,
    /// Amber phosphor.
    Amber,
}

impl Monitor {
    /// The next kind, and after the last the first.
    pub fn next(self) -> Self {
        match self {
            Self::Colour => Self::Green,
            Self::Green => Self::Amber,
            Self::Amber => Self::Colour,
        }
    }

    /// How a colour glows. A monochrome monitor is only ever sent white and black.
    pub(super) fn rgb(self, colour: Colour) -> [u8; 3] {
        match (self, colour) {
            (Self::Green, Colour::WHITE) => [51, 255, 102],
            (Self::Amber, Colour::WHITE) => [255, 176, 0],
            _ => colour.rgb(),
        }
    }
}
