//! The colors of every picture.

/// An index into the palette. Those below [`GRADIENT_LENGTH`] are the color scale, in ascending distance.
pub(super) type PaletteIndex = u8;

pub(super) const GRADIENT_LENGTH: PaletteIndex = 240;
pub(super) const UNREACHED: PaletteIndex = 240;
pub(super) const WALL: PaletteIndex = 241;
pub(super) const WATER: PaletteIndex = 242;
/// An open square in a picture without a field.
pub(super) const OPEN: PaletteIndex = 243;
pub(super) const ADDED_PAD: PaletteIndex = 244;
pub(super) const PATH: PaletteIndex = 245;
pub(super) const BACKGROUND: PaletteIndex = 246;
pub(super) const FOREGROUND: PaletteIndex = 247;
/// The ring around a start or a goal.
pub(super) const MARKER: PaletteIndex = 248;
/// A path that may be wider than its corridor. A canvas draws it as `PATH`, or as `PATH_OVER_WALL` over a wall.
pub(super) const PATH_BAND: PaletteIndex = 249;
pub(super) const PATH_OVER_WALL: PaletteIndex = 250;
/// The exact squares of a path, within a band that covers several corridors.
pub(super) const PATH_CENTER: PaletteIndex = 251;
/// Never drawn, so a GIF can make it transparent.
pub(super) const TRANSPARENT: PaletteIndex = 252;

/// The fraction of viridis that is omitted at its dark end, which is too close to the walls' black.
const DARK_END_CUTOFF: f64 = 0.15;

/// The palette indices that labels use. Their colors are light enough for black text.
pub(super) const LABEL_COLOR_COUNT: PaletteIndex = GRADIENT_LENGTH / 2;
/// The first labels have Paul Tol's light scheme, which color-blind readers can tell apart.
const FIRST_LABEL_COLORS: [u32; 8] = [0x77aadd, 0xee8866, 0xeedd88, 0xffaabb, 0x99ddff, 0x44bb99, 0xbbcc33, 0xaaaa00];

/// What the indices below `GRADIENT_LENGTH` show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    /// Viridis, which color-blind readers can follow.
    Distances,
    /// Distinct colors without an order.
    Labels,
    /// From light to shadow.
    Relief,
}

impl Palette {
    /// Red, green and blue for each index.
    pub fn to_rgb_bytes(self) -> Vec<u8> {
        (0..=TRANSPARENT).flat_map(|color| to_rgb(self, color)).collect()
    }
}

/// Successive hues are a golden angle apart, and cycle through three levels of lightness.
fn compute_label_color(index: PaletteIndex) -> [u8; 3] {
    if let Some(&[_, red, green, blue]) =
        FIRST_LABEL_COLORS.get(usize::from(index)).map(|color| color.to_be_bytes()).as_ref()
    {
        return [red, green, blue];
    }
    let hue = colorous::SINEBOW.eval_continuous((f64::from(index) * 0.618_034).fract()).into_array();
    let white_fraction = [0.2, 0.4, 0.6][usize::from(index % 3)];
    hue.map(|level| (f64::from(level) + white_fraction * f64::from(u8::MAX - level)) as u8)
}

pub(super) fn to_rgb(palette: Palette, color: PaletteIndex) -> [u8; 3] {
    let fraction = f64::from(color) / f64::from(GRADIENT_LENGTH - 1);
    match color {
        ..GRADIENT_LENGTH => match palette {
            Palette::Distances => {
                colorous::VIRIDIS.eval_continuous(1.0 - (1.0 - DARK_END_CUTOFF) * fraction).into_array()
            }
            Palette::Labels => compute_label_color(color),
            Palette::Relief => [(255.0, 60.0), (252.0, 64.0), (238.0, 76.0)]
                .map(|(light, dark)| (light + (dark - light) * fraction) as u8),
        },
        UNREACHED => [0xd4, 0xd4, 0xd4],
        WALL => [0x14, 0x14, 0x14],
        WATER => [0x7f, 0xb8, 0xe0],
        OPEN => [0xf0, 0xec, 0xdc],
        ADDED_PAD => [0xff, 0xb0, 0x00],
        PATH | PATH_BAND => [0xd5, 0x30, 0x10],
        PATH_OVER_WALL => [0x80, 0x10, 0x08],
        PATH_CENTER => [0xff, 0xb0, 0x40],
        MARKER => [0xe0, 0x10, 0xc0],
        FOREGROUND => [0, 0, 0],
        _ => [0xff, 0xff, 0xff],
    }
}

/// The palette index for text on `background`.
pub(super) fn select_text_color(background: PaletteIndex) -> PaletteIndex {
    if (GRADIENT_LENGTH / 2..GRADIENT_LENGTH).contains(&background) || background == WALL {
        BACKGROUND
    } else {
        FOREGROUND
    }
}
