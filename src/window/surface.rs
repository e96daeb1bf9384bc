//! The window itself, and the frame that it shows.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::Context;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};
use trapdoor_core::{Error, Result};

use super::frame::{self, Frame, Pixel};

const SIZE: PhysicalSize<u32> = PhysicalSize::new(frame::WIDTH as u32, frame::HEIGHT as u32);

/// An open window. Its frame is enlarged by the greatest whole number that fits, and centred.
pub(super) struct Surface {
    canvas: softbuffer::Surface<Rc<Window>, Rc<Window>>,
    window: Rc<Window>,
    /// Those of the frame that is shown, at its own size.
    pixels: Vec<Pixel>,
    title: String,
    shown: Option<Frame>,
}

impl Surface {
    pub(super) fn open(event_loop: &ActiveEventLoop, scale: Option<u32>) -> Result<Self> {
        let display =
            event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let fitting = display.map(|display| display.size());
        let fitting = fitting.map(|size| frame::scale_that_fits(size.width, size.height));
        let scale = scale.or(fitting).unwrap_or(1);
        let attributes = Window::default_attributes()
            .with_title("Trapdoor")
            .with_inner_size(PhysicalSize::new(frame::USUAL_WIDTH as u32 * scale, SIZE.height * scale))
            .with_min_inner_size(SIZE);
        let window = Rc::new(event_loop.create_window(attributes).map_err(cannot_draw)?);
        let context = Context::new(Rc::clone(&window)).map_err(cannot_draw)?;
        let canvas = softbuffer::Surface::new(&context, Rc::clone(&window)).map_err(cannot_draw)?;
        let pixels = vec![[0; 4]; frame::WIDTH * frame::HEIGHT];
        Ok(Self { canvas, window, pixels, title: String::new(), shown: None })
    }

    /// Asks for a redraw, unless the frame is already the one shown.
    pub(super) fn show(&mut self, frame: Frame) {
        if self.shown.as_ref() != Some(&frame) {
            self.pixels = frame.draw();
            self.shown = Some(frame);
            self.window.request_redraw();
        }
    }

    pub(super) fn side_columns(&self) -> Option<usize> {
        let PhysicalSize { width, height } = self.window.inner_size();
        frame::side_columns(width as usize, height as usize)
    }

    pub(super) fn set_title(&mut self, title: String) {
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub(super) fn redraw(&mut self) -> Result<()> {
        let PhysicalSize { width, height } = self.window.inner_size();
        // A minimized window has no size.
        let Some((width, height)) = NonZeroU32::new(width).zip(NonZeroU32::new(height)) else {
            return Ok(());
        };
        self.canvas.resize(width, height).map_err(cannot_draw)?;
        let mut buffer = self.canvas.buffer_mut().map_err(cannot_draw)?;
        enlarge(&self.pixels, &mut buffer, width.get() as usize);
        self.window.pre_present_notify();
        buffer.present().map_err(cannot_draw)
    }

    pub(super) fn note_resize(&self) {
        self.window.request_redraw();
    }

    pub(super) fn toggle_full_screen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }
}

/// Copies a frame into a canvas of `width` pixels a row. One that is too small shows the top left.
fn enlarge(pixels: &[Pixel], canvas: &mut [u32], width: usize) {
    let (height, own_width) = (canvas.len() / width, pixels.len() / frame::HEIGHT);
    let scale = (width / own_width).min(height / frame::HEIGHT).max(1);
    let left = width.saturating_sub(scale * own_width) / 2;
    let top = height.saturating_sub(scale * frame::HEIGHT) / 2;
    canvas.fill(0);
    for (band, row) in canvas[top * width..].chunks_mut(scale * width).zip(pixels.chunks(own_width)) {
        for (run, &[red, green, blue, _]) in band[left..width].chunks_mut(scale).zip(row) {
            run.fill(u32::from_be_bytes([0, red, green, blue]));
        }
        (width..band.len()).step_by(width).for_each(|start| band.copy_within(..width, start));
    }
}

fn cannot_draw(cause: impl std::fmt::Display) -> Error {
    Error::new(format_args!(
        "cannot draw a window ({cause}); leave out --window to play in the terminal"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_enlarged_by_a_whole_number_and_centred_or_else_cut() {
        let pixels = vec![[1, 2, 3, 255]; frame::WIDTH * frame::HEIGHT];
        let lit = |width: usize, height: usize| {
            let mut canvas = vec![9; width * height];
            enlarge(&pixels, &mut canvas, width);
            let is_lit = |pixel: &u32| *pixel == 0x01_02_03;
            (canvas.iter().position(is_lit), canvas.into_iter().filter(is_lit).count())
        };
        let (width, height) = (2 * frame::WIDTH + 10, 2 * frame::HEIGHT + 6);
        assert_eq!(lit(width, height), (Some(3 * width + 5), 4 * pixels.len()));
        assert_eq!(lit(7, 5), (Some(0), 35));
    }
}
