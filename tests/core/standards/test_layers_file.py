import pytest

from app.core.errors import InputError
from app.core.standards.layers_file import read_layers

HEADING = "material,thickness_mm,conductivity,density,specific_heat\n"


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "layers.csv"
    path.write_bytes(text.encode(encoding))
    return read_layers(path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (HEADING + "Béton,180,1.8,2200,1000\n", "utf-8-sig"),
        (HEADING + 'Béton,180 mm,1.8,"2,200","1,000"\n,,,,\nTotal,180,,,\n', "utf-8"),
        ("North wall\r\n\r\nLayer;Thickness (cm);Lambda;Density;cp\r\nBéton;18;1,800;2.200;1 000,0\r\n", "cp1252"),
        ("Name\td\tλ\tρ·cp\n\t[m]\t[W/(m·K)]\t[kJ/(m³·K)]\nBéton\t0.18\t1.8\t2200\n", "utf-16"),
        ("thickness,conductivity,heat_capacity,name\n0.18,1.8,2.2e6,Béton", "utf-8"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    (layer,) = read(tmp_path, text, encoding)
    assert (layer.thickness, layer.conductivity, layer.heat_capacity) == pytest.approx((0.18, 1.8, 2.2e6))
    assert layer.name == "Béton"


def test_the_table_fills_in_what_is_left_out(tmp_path):
    wool, gap = read(tmp_path, HEADING + 'mineral wool,100,0.032\n"Air gap, unventilated",50\n')
    assert (wool.conductivity, wool.heat_capacity, gap.resistance) == pytest.approx((0.032, 25 * 1030, 0.18))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no heading"),
        ("\0\1\2" * 50, "no heading"),
        ("x" * 200_000, "too large"),
        (HEADING, "no layers"),
        (HEADING + "Cob,400\n", "line 2: 'Cob' is not in the table"),
        (HEADING + "Cob,,1,1500,900\n", "thickness is missing"),
        (HEADING + "Cob,-4,1,1500,900\n", "thickness is -0.004"),
        (HEADING + "Cob,400,0,7,1500,900\n", "more cells"),
        (HEADING + "Cob,400,n/a,1500,900\n", "conductivity is 'n/a'"),
        (HEADING + "Cob,400,1,1.500,900\n", "thousands separator"),
        (HEADING + "Cob,400,0.7,1.5,900\n", "as little as a gas"),
        ("material,thickness\nEPS,12\n", "no stated unit"),
        ("material,thickness_in,conductivity (Btu)\nEPS,4,0.25\n", "imperial"),
    ],
    ids=lambda value: ascii(value[-20:]),
)
def test_doubtful_files_are_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"layers.csv.*{cause}"):
        read(tmp_path, text)
