//! Disk images and their file systems.
