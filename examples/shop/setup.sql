CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, card_number TEXT);
INSERT INTO customer VALUES (1, 'Ada', 'Paris', '4111-1111'), (2, 'Bob', 'Rome', '5500-0000');
