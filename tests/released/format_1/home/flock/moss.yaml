name: Moss
shape: heart
colour: '#94d82d'
trust: fledgling
job: Gardening
voice: Slow and calm.
