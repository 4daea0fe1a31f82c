"""The programs, in the rounds in which they were first traced."""

from dataclasses import dataclass, field


@dataclass
class Program:
    packages: str
    command: str
    seconds: float = 2  # from its first picture to the screenshot
    api: str = "gl"
    environment: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)  # in its home folder
    key: str = ""  # to press after those seconds

    @property
    def name(self) -> str:
        return self.packages.split()[0]


QML = """import QtQuick 2.15
import QtQuick.Controls 2.15
ApplicationWindow { visible: true; width: 480; height: 360
    Column { x: 20; y: 20; spacing: 8
        Button { text: "New game" } CheckBox { text: "Sound"; checked: true } Slider { value: 0.3 }
        ComboBox { model: ["Easy"] } Switch { text: "Full screen" } BusyIndicator {} } }
"""
KIVY = """from kivy.app import runTouchApp
from kivy.lang import Builder
menu = "BoxLayout:\\n Button:\\n  text: 'New game'\\n CheckBox:\\n Slider:\\n Switch:"
runTouchApp(Builder.load_string(menu))
"""
PYGLET = """import pyglet
window, batch = pyglet.window.Window(480, 360), pyglet.graphics.Batch()
items = [pyglet.shapes.Circle(240, 180, 120, color=(50, 90, 160), batch=batch),
         pyglet.text.Label("New game", font_size=24, x=160, y=170, batch=batch)]
window.on_draw = lambda: (window.clear(), batch.draw())
pyglet.clock.schedule_interval(lambda _: None, 0.1)
pyglet.app.run()
"""

ROUNDS = [
    [
        Program("gnujump", "gnujump -o"),
        Program("bloboats", "bloboats -w"),
        Program("brainparty", "brainparty"),
        Program("criticalmass", "criticalmass -fullscreen 0"),
        Program("freegish", "freegish"),
        Program("jigzo", "jigzo"),
        Program("miceamaze", "miceamaze"),
        Program("pipewalker", "pipewalker"),
        Program("primrose", "primrose"),
        Program("zaz", "zaz"),
        Program("wizznic", "wizznic"),
        Program("trophy", "trophy"),
        Program("marsshooter", "marsshooter"),
        Program("ddnet", "DDNet 'gfx_fullscreen 0;gfx_screen_width 800;gfx_screen_height 600;snd_enable 0'"),
        Program("lbreakouthd", "lbreakouthd"),
        Program("rrootage", "rrootage -window -nosound"),
        Program("neverball", "neverball"),
        Program("raincat", "raincat"),
        Program("chromono", "chromono"),
        Program("cultivation", "cultivation"),
        Program("phlipple", "phlipple"),
    ],
    [
        Program("caveexpress", "caveexpress -set fullscreen false -set width 800 -set height 600"),
        Program("glob2", "glob2 -g -F -s 800x600"),
        Program("plee-the-bear", "plee-the-bear --windowed"),
        Program("hyperrogue", "hyperrogue -r 800x600x16"),
        Program("manaplus", "manaplus --renderer 1"),
        Program("darkplaces", "darkplaces -window -nosound"),
        Program("dosbox", "dosbox -conf gl.conf", files={"gl.conf": "[sdl]\noutput=opengl\n"}),
        Program("stella", "stella"),
        Program("scummvm", "scummvm -g opengl"),
        Program("gtk-4-examples", "gtk4-widget-factory", environment=("GDK_DEBUG=gl-glx",)),
        Program("renpy-thequestion", "the_question", 4),
        Program("minetest", "minetest"),
        Program("love", "love"),
        Program("tomatoes", "tomatoes"),
        Program("transcend", "transcend"),
        Program("pinball", "pinball"),
        Program("qmlscene", "/usr/lib/qt5/bin/qmlscene menu.qml", files={"menu.qml": QML}),
        Program("kobodeluxe", "kobodl -videodriver 2 -nofullscreen"),
        Program("xmoto", "xmoto -win -res 800x600 --nosound --nowww"),
        Program("goxel", "goxel"),
        Program("blockout2", "blockout2"),
        Program("glhack", "glhack"),
        Program("blobandconquer", "blobAndConquer -window"),
        Program("toppler", "toppler"),
    ],
    [
        Program("antigravitaattori", "antigrav"),
        Program("between", "between"),
        Program("dustracing2d", "dustrac-game"),
        Program("ii-esu", "ii-esu -window -nosound"),
        Program("parsec47", "parsec47 -window -nosound"),
        Program("pathogen", "pathogen"),
        Program("titanion", "titanion -window -nosound"),
        Program("stormbaancoureur", "stormbaancoureur"),
        Program("blastem", "blastem"),
        Program("2048-qt", "2048-qt"),
        Program("gmult", "gmult", environment=("GDK_DEBUG=gl-glx",)),
        Program("retroarch", "retroarch"),
        Program("kitty", "kitty sleep 20"),
        Program("instead", "sdl-instead -window -nosound"),
        Program("mrboom", "mrboom"),
        Program("pekka-kana-2", "pekka-kana-2"),
        Program("vonsh", "vonsh"),
        Program("python3-kivy", "/usr/bin/python3 menu.py", files={"menu.py": KIVY}),
        Program("python3-pyglet", "/usr/bin/python3 menu.py", files={"menu.py": PYGLET}),
        Program("fs-uae", "fs-uae"),
    ],
    [
        Program("a7xpg", "a7xpg -window -nosound"),
        Program("tumiki-fighters", "tumiki-fighters -window -nosound"),
        Program("asylum", "asylum"),
        Program("briquolo", "briquolo"),
        Program("enemylines7", "enemylines7"),
        Program("pong2", "pong2"),
        Program("dreamchess", "dreamchess"),
        Program("pink-pony", "pink-pony"),
        Program("billard-gl", "billard-gl"),
        Program("gl-117", "gl-117"),
        Program("xracer", "xracer"),
        Program("bzflag-client bzflag-data", "bzflag -window 640x480 -mute"),
        Program("performous", "performous"),
        Program("parolottero", "parolottero"),
        Program("kanagram", "kanagram"),
        Program("gnome-chess", "gnome-chess", environment=("GDK_DEBUG=gl-glx",)),
        Program("mpv", "mpv --vo=gpu --gpu-sw --gpu-context=x11egl --force-window --idle", api="egl"),
        Program("imv", "imv-x11 /usr/share/pixmaps/debian-logo.png"),
        Program("allure", "Allure"),
        Program("mirrormagic", "mirrormagic"),
        Program("maelstrom", "maelstrom"),
        Program("sopwith", "sopwith"),
        Program("hatari", "hatari --sound off"),
        Program("jumpnbump", "jumpnbump -nosound"),
    ],
    [
        Program("gunroar", "gunroar -window -nosound"),
        Program("val-and-rick", "val-and-rick -window -nosound"),
        Program("tatan", "tatan -window -nosound"),
        Program("projectl", "projectl -window -nosound"),
        Program("enemylines3", "enemylines3"),
        Program("crack-attack", "crack-attack --solo"),
        Program("opencity", "opencity"),
        Program("cavepacker", "cavepacker -set fullscreen false -set width 800 -set height 600"),
        Program("gnome-calculator", "gnome-calculator", environment=("GDK_DEBUG=gl-glx",)),
        Program("gnome-clocks", "gnome-clocks", environment=("GDK_DEBUG=gl-glx",)),
        Program("freedink-engine", "freedink --window --nosound"),
        Program("chocolate-doom freedoom", "chocolate-doom -window -nosound"),
        Program("davegnukem", "davegnukem"),
        Program("gigalomania", "gigalomania windowed"),
        Program("planetblupi", "planetblupi"),
    ],
]
