use massdraw_assets::{Cell, Sheet};

use crate::support::*;

fn atlas(image: &str, cell: &str) -> String {
    format!(
        "\u{feff}<TextureAtlas imagePath='{image}'>\r\n\t<SubTexture name='é' {cell}/>\r\n</TextureAtlas>"
    )
}

const CELL: &str = "x='1' y='0' width='3.0' height='2'";

#[test]
fn the_image_is_the_named_one_or_else_the_one_beside() {
    let folder = Folder::new();
    let beside = folder.write_png("zoo.png", RED);
    folder.write_png("art/Other One.PNG", GREEN);
    for (image_path, texel) in [("Art\\other one.png", GREEN), ("renamed.png", RED)] {
        let sheet = Sheet::load(folder.write("zoo.XML", atlas(image_path, CELL))).unwrap();
        assert_eq!(sheet.image.texel(0, 0), texel);
        assert_eq!(sheet.cells, [Cell { name: "é".into(), origin: [1, 0], size: [3, 2] }]);
        assert_eq!(Sheet::load(&beside).unwrap().cells, sheet.cells);
    }
}

#[test]
fn faults_name_the_file_and_the_cause() {
    let folder = Folder::new();
    folder.write_png("a.png", RED);
    for (text, cause) in [
        (atlas("a.png", "x='2' y='0' width='3' height='2'"), "cell `é`: a 3x2 rectangle at (2, 0)"),
        (atlas("a.png", "x='-1' y='0' width='3' height='2'"), "x=\"-1\""),
        (atlas("a.png", "x='1' y='0' width='3'"), "no `height`"),
        (atlas("a.png", &format!("{CELL} rotated='True'")), "rotated"),
        (atlas("lost.png", CELL), "lost.png"),
        ("<plist/>".into(), "<plist>"),
    ] {
        assert_error(Sheet::load(folder.write("zoo.xml", text)), &["zoo.xml", cause]);
    }
}
