import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Guava's BloomFilter, as a pipe server. wilt learns its layout from the saved bytes. */
public final class Guava extends WiltPipe<BloomFilter<byte[]>> {
  @Override
  protected BloomFilter<byte[]> create(long capacity, double rate, byte[] seed) {
    return BloomFilter.create(Funnels.byteArrayFunnel(), capacity, rate);
  }

  @Override
  protected boolean insert(BloomFilter<byte[]> filter, byte[] key) {
    filter.put(key);
    return true;
  }

  @Override
  protected boolean contains(BloomFilter<byte[]> filter, byte[] key) {
    return filter.mightContain(key);
  }

  @Override
  protected byte[] save(BloomFilter<byte[]> filter) throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    filter.writeTo(saved);
    return saved.toByteArray();
  }

  @Override
  protected BloomFilter<byte[]> load(byte[] saved, byte[] seed) {
    try {
      return BloomFilter.readFrom(new ByteArrayInputStream(saved), Funnels.byteArrayFunnel());
    } catch (IOException refused) {
      return null;
    }
  }

  @Override
  protected boolean merge(BloomFilter<byte[]> into, BloomFilter<byte[]> from) {
    if (!into.isCompatible(from)) return false;
    into.putAll(from);
    return true;
  }

  public static void main(String[] arguments) throws IOException {
    new Guava().serve();
  }
}
