//! The addresses of the disk card in slot 6, and the zero-page bytes in which it is given its work.

addresses! {
    START = 0xC600 "Starts drive 1."
    KIND = 0xC607 "$3C, or 0 on a card that has the SmartPort's calls."
    READ_FIRST_SECTOR = 0xC652 "READ_SECTORS from track and sector A, to $800 plus A."
    READ_SECTORS = 0xC65C "Reads SECTOR and those after it, up to the count at $800, and goes to $801."
    READ_VALUES = 0xC65D "A 13-sector card's subroutine, which reads SECTOR and leaves it undecoded."
    READ_SECTORS_PUSHED = 0xC65E "READ_SECTORS, for a caller that has pushed the status as its start does."
    BLOCK_DRIVER = 0xC6D0 "A block device's entry for ProDOS."
    SMARTPORT = 0xC6D3 "Its other entry, whose call and parameters follow the JSR."
    SECTOR_READ = 0xC6EF "READ_SECTORS after a sector, before it looks whether that was the last."
    ABILITIES = 0xC6FE "What a block device can do. The low byte of its entry follows, or 0 on a Disk II."

    BUFFER = 0x26 "Where the next sector goes."
    SLOT = 0x2B "The slot, times 16."
    SECTOR = 0x3D "The next sector, as its address field numbers it."
    FOUND_TRACK = 0x40 "The track in the last address field."
    TRACK = 0x41 "The track that is wanted."
    COMMAND = 0x42 "A block device's call: status, read, write or format."
    UNIT = 0x43 "The drive in bit 7, then the slot."
    BLOCK_BUFFER = 0x44 "Where the block is in memory."
    BLOCK = 0x46 "Its number."
}
