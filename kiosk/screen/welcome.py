"""The screen of a stand that nobody has set up: a QR code, what to do, and the one-time code."""

from kiosk.screen import theme
from kiosk.screen.painted import Painted, Type, in_dp, px
from kiosk.stand.pieces import Tone

WIDTH_DP, HEIGHT_DP = 740, 380
SQUARE_DP = 290
STEP = Type(19)
REPLACING = "Replacing a stand that has died? Plug in its USB stick instead."
WHITE, BLACK = (1, 1, 1, 1), (0, 0, 0, 1)


class Welcome(Painted):
    def paint(self) -> None:
        left, y = (self.across - WIDTH_DP) / 2, (self.down - HEIGHT_DP) / 2
        self.write("Welcome. Let’s set up your stand.", left, y + 14, Type(30, True), theme.TEXT)
        y += 60
        x = left
        if address := self.view.address:
            self._paint_qr(address, left, y)
            centre, under = left + SQUARE_DP / 2, y + SQUARE_DP + 22
            kind = STEP.shrunk_to_fit(address, SQUARE_DP, 12)
            self.write(address, centre, under, kind, theme.TEXT, align=0.5)
            x += SQUARE_DP + 36
        accent = theme.TONES[Tone.PRIMARY].ink
        for number, step in enumerate(self.view.steps, 1):
            self.write(str(number), x, y + 14, Type(19, bold=True), accent)
            for line in STEP.wrap(step, left + WIDTH_DP - x - 28):
                self.write(line, x + 28, y + 14, STEP, theme.TEXT)
                y += 26
            y += 22
        self.write(self.view.code, x + 26, y + 26, Type(62, bold=True), accent)
        foot = (self.down + HEIGHT_DP) / 2 + 24
        self.write(REPLACING, self.across / 2, foot, Type(15), theme.MUTED, align=0.5)

    def _paint_qr(self, address: str, left: float, top: float) -> None:
        import segno  # Needed for the first few minutes of a stand's life.

        rows = segno.make_qr(address, error="m").matrix
        # A camera needs whole pixels, and a margin of four modules.
        module = in_dp(px(SQUARE_DP) // (len(rows) + 8))
        margin = (SQUARE_DP - module * len(rows)) / 2
        self.box(left, top, SQUARE_DP, SQUARE_DP, WHITE)
        left, top = in_dp(px(left + margin)), in_dp(px(top + margin))
        for down, row in enumerate(rows):
            for across in (place for place, dark in enumerate(row) if dark):
                self.box(left + across * module, top + down * module, module, module, BLACK, 0)
