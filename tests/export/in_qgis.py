"""Run by the Python that has QGIS: opens GeoPackages as QGIS does, edits and draws them.

It takes a list of jobs as JSON, and prints what it found for each.
"""

import json
import os
import sys

from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsDateTimeRange,
    QgsExpressionContext,
    QgsExpressionContextUtils,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProject,
    QgsRectangle,
    QgsTemporalUtils,
    QgsVectorLayer,
    edit,
)
from qgis.PyQt.QtCore import QDateTime, QSize, Qt

# QGIS can crash as Python frees its objects, so none is freed.
KEPT = []


def draw(layers, job):
    settings = QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(
        QgsCoordinateReferenceSystem.fromProj(job["crs"].replace("+units=km", "+units=m"))
    )
    settings.setOutputSize(QSize(*job["size"]))
    settings.setOutputDpi(96)
    settings.setExtent(QgsRectangle(*(km * 1000 for km in job["extent"])))
    if frame := job.get("frame"):
        # The Temporal Controller gives its frames in UTC.
        ends = [QDateTime.fromString(f"{end}Z", Qt.ISODate) for end in frame]
        settings.setIsTemporal(True)
        settings.setTemporalRange(QgsDateTimeRange(*ends, True, False))
    scopes = [QgsExpressionContextUtils.globalScope(), QgsExpressionContextUtils.mapSettingsScope(settings)]
    settings.setExpressionContext(QgsExpressionContext(scopes))
    drawing = QgsMapRendererSequentialJob(settings)
    drawing.start()
    drawing.waitForFinished()
    drawing.renderedImage().save(job["picture"])
    results = drawing.takeLabelingResults()
    labels = results.labelsWithinRect(settings.visibleExtent())
    KEPT.extend([layers, scopes, settings, drawing, results, labels])
    return sorted(label.labelText for label in labels)


def do(job):
    layers = {name: QgsVectorLayer(f"{job['file']}|layername={name}", name, "ogr") for name in job["layers"]}
    found = {"timed": {}}
    for name, layer in layers.items():
        # The desktop program does so once the layer is made, and only then do its times stay switched on.
        layer.loadDefaultStyle()
        if layer.temporalProperties().isActive():
            QgsProject.instance().addMapLayer(layer)
            span = QgsTemporalUtils.calculateTemporalRangeForProject(QgsProject.instance())
            found["timed"][name] = [end.toString("yyyy-MM-dd HH:mm") for end in (span.begin(), span.end())]
    if "paint" in job:
        hexes = layers["hexes"]
        column = hexes.fields().indexOf("terrain")
        found["choices"] = sorted(hexes.editorWidgetSetup(column).config()["map"])
        with edit(hexes):
            for feature in hexes.getFeatures():
                if terrain := job["paint"].get(feature["number"]):
                    hexes.changeAttributeValue(feature.id(), column, terrain)
    found["labels"] = draw(list(layers.values()), job)
    return found


if __name__ == "__main__":
    application = QgsApplication([], False)
    application.initQgis()
    print(json.dumps([do(job) for job in json.loads(sys.argv[1])]), flush=True)
    os._exit(0)
