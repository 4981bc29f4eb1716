"""From a click or a drag to the painted surface, beside scikit-learn with matplotlib."""

from benchmarks import peer
from benchmarks.driver import Driver, two_lines
from benchmarks.measure import heading, line, ms

driver, peers = Driver(), {}
heading("Click and drag", "Points", "Peer", "Click", "Ratio", "Drag", "Ratio")
for count in (200, 2000, 20_000, 100_000):
    scene = two_lines(count)
    theirs = peers[count] = peer.frame_time(scene) if count <= 20_000 else peers[200]
    driver.load(scene)
    click, drag = driver.clicks(), driver.drag_support()
    note = " (at 200 points)" * (count > 20_000)
    line(
        f"{count:,}",
        ms(theirs) + note,
        ms(click),
        f"{theirs / click:.1f}×",
        ms(drag),
        f"{theirs / drag:.1f}×",
    )

heading("A drag at 2,000 points, by type", "Type", "Peer", "Ours", "Ratio")
for kind in peer.NAMES:
    scene = two_lines(2000, type=kind)
    theirs = peer.frame_time(scene)
    driver.load(scene)
    drag = driver.drag_support()
    line(kind, ms(theirs), ms(drag), f"{theirs / drag:.1f}×")
driver.close()
