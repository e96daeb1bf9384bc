//! Lo-res and hi-res drawing.
