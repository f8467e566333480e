"""A small text FBX, laid out as Mixamo and Maya write one: an arm of two bones, in centimetres."""

import base64

import numpy as np

SECOND = 46_186_158_000
# An L, which a fan from its first corner would cover wrongly.
OUTLINE = [(100, 50, 0), (50, 50, 0), (50, 200, 0), (0, 200, 0), (0, 0, 0), (100, 0, 0)]


def array(name, values):
    flat = np.ravel(values).tolist()
    return f"{name}: *{len(flat)} {{\na: {','.join(map(str, flat))}\n}}\n"


def properties(**values):
    lines = (
        f'P: "{name.replace("_", " ")}", "", "", "A",{",".join(map(str, np.ravel(value).tolist()))}\n'
        for name, value in values.items()
    )
    return f"Properties70: {{\n{''.join(lines)}}}\n"


class Fbx:
    def __init__(self, *, z_up=False, texture="", embedded=b""):
        self.z_up, self.objects, self.connections = z_up, [], []
        self.hips = self.bone("mixamorig:Hips", 0, (0, 0, 0))
        self.arm = self.bone("mixamorig:Arm", self.hips, (0, 100, 0))
        self.body = self.add("Model", "Body", "Mesh", "", 0)
        self.geometry = self._geometry()
        self._skin()
        self.material = self.add(
            "Material", "Cloth", "", 'ShadingModel: "phong"\n' + properties(DiffuseColor=(1, 0, 0)), self.body
        )
        if texture:
            self.texture("DiffuseColor", texture, embedded)
        shapes = self.add("Deformer", "blendShape1", "BlendShape", "", self.geometry)
        self.smile = self.add(
            "Deformer",
            "blendShape1.smile",
            "BlendShapeChannel",
            properties(DeformPercent=0) + array("FullWeights", [100]),
            shapes,
        )
        self.add(
            "Geometry",
            "smile",
            "Shape",
            array("Indexes", [3]) + array("Vertices", self.turned((0, 0, 30))),
            self.smile,
        )

    def turned(self, points):
        points = np.asarray(points)
        return points[..., (0, 2, 1)] * (1, -1, 1) if self.z_up else points

    def add(self, kind, name, subtype, body, parent=None, prop=None):
        number = 1000 + len(self.objects)
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subtype}" {{\n{body}}}\n')
        if parent is not None:
            self.connect(number, parent, prop)
        return number

    def connect(self, child, parent, prop=None):
        self.connections.append(
            f'C: "OP",{child},{parent}, "{prop}"\n' if prop else f'C: "OO",{child},{parent}\n'
        )

    def texture(self, prop, file, embedded=b"", **placement):
        name = f'FileName: "{file}"\nRelativeFilename: "{file}"\n'
        used = self.add("Texture", "cloth", "", name + properties(**placement), self.material, prop)
        content = f'Content: ,\n"{base64.b64encode(embedded).decode()}"\n' if embedded else ""
        self.add("Video", "cloth", "Clip", name + content, used)
        return self

    def bone(self, name, parent, at, **more):
        node = self.add(
            "Model", name, "LimbNode", properties(Lcl_Translation=self.turned(at), **more), parent
        )
        self.add("NodeAttribute", "", "LimbNode", 'TypeFlags: "Skeleton"\n', node)
        return node

    def take(self, name, start, end, *curves):
        """Each curve is (object, property, component, {seconds: value}), with linear keys."""
        stack = self.add(
            "AnimationStack", name, "", properties(LocalStart=start * SECOND, LocalStop=end * SECOND)
        )
        layer = self.add("AnimationLayer", "Layer0", "", "", stack)
        for target, prop, component, keys in curves:
            node = self.add("AnimationCurveNode", "", "", "", layer)
            self.connect(node, target, prop)
            body = array("KeyTime", [time * SECOND for time in keys]) + array(
                "KeyValueFloat", list(keys.values())
            )
            body += (
                array("KeyAttrFlags", [4])
                + array("KeyAttrDataFloat", [0] * 4)
                + array("KeyAttrRefCount", [len(keys)])
            )
            self.add("AnimationCurve", "", "", body, node, f"d|{component}")
        return self

    def text(self):
        up, front, sign = (2, 1, -1) if self.z_up else (1, 2, 1)
        axes = properties(
            UpAxis=up,
            UpAxisSign=1,
            FrontAxis=front,
            FrontAxisSign=sign,
            CoordAxis=0,
            CoordAxisSign=1,
            UnitScaleFactor=1,
        )
        return (
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}\n"
            f"GlobalSettings: {{\n{axes}}}\nObjects: {{\n{''.join(self.objects)}}}\n"
            f"Connections: {{\n{''.join(self.connections)}}}\n"
        )

    def save(self, path):
        path.write_text(self.text(), "utf-8")
        return path

    def _geometry(self):
        body = array("Vertices", self.turned(OUTLINE)) + array("PolygonVertexIndex", [0, 1, 2, 3, 4, ~5])
        mapping = 'MappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "Direct"\n'
        body += f"LayerElementUV: 0 {{\n{mapping}{array('UV', np.array(OUTLINE)[:, :2] / 200)}}}\n"
        return self.add("Geometry", "", "Mesh", body, self.body)

    def _skin(self):
        skin = self.add("Deformer", "", "Skin", "", self.geometry)
        for bone, height, vertices in (self.hips, 0, [0, 1, 4, 5]), (self.arm, 100, [2, 3]):
            bind = np.eye(4)
            bind[3, :3] = self.turned((0, height, 0))
            body = array("Indexes", vertices) + array("Weights", [1] * len(vertices))
            body += array("Transform", np.linalg.inv(bind)) + array("TransformLink", bind)
            self.connect(bone, self.add("Deformer", "", "Cluster", body, skin))
