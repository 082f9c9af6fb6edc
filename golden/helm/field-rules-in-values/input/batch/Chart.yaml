apiVersion: v2
name: batch
version: 1.0.0
