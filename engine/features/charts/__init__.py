"""Every chart shares this package's colours, axes and legends."""
